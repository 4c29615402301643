package eventstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/aggregate"
	"github.com/chirper/chirper/eventstore/internal/erasure"
	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/panics"
	"github.com/chirper/chirper/eventstore/internal/shared"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// This file connects a log and its entities to package erasure, which does the work.

var scrubbers shared.Pool[*erasure.Scrubber] // by Store

func useScrubber(store Store) (_ *erasure.Scrubber, release func()) {
	return scrubbers.Use(store, func() *erasure.Scrubber { return erasure.NewScrubber(storeAdapter{store}) })
}

// rules returns what the internal packages must know of the entities, and starts the log's erasers if they can have work.
func (es *Entities[S]) rules() aggregate.Rules[S] {
	for _, payload := range es.entity.Events {
		if _, personal := payload.(Personal); personal && reflect.TypeOf(payload).Kind() != reflect.Pointer {
			panic("eventstore: Redact of " + payload.EventType() + " would change only a copy: give it a pointer receiver")
		}
	}
	if slices.ContainsFunc(es.entity.Events, isErasure) {
		es.log.startErasers(erasure.Rules{Version: es.entity.Version, Redact: es.redact})
	}
	return aggregate.Rules[S]{Version: es.entity.Version, Apply: es.apply, Redact: es.redact}
}

func isErasure(payload Payload) bool { _, erases := payload.(Erasure); return erases }

func (l *Log) startErasers(rules erasure.Rules) {
	l.erasers = nil
	for _, p := range l.partitions {
		scrubber, release := useScrubber(l.store)
		eraser := erasure.New(p, storeAdapter{l.store}, rules, scrubber)
		l.erasers = append(l.erasers, eraser)
		l.tasks.Go(func() {
			defer release()
			eraser.Run(l.life, func() bool { return l.owned(p.Number) })
		})
	}
}

// redact returns a record without its personal fields, its answer and its request's hash. A redacted
// event is in its newest shape, since only that is known to Redact.
func (es *Entities[S]) redact(rec journal.Record) (journal.Record, error) {
	rec.Outcome, rec.Events = journal.Outcome{Erased: true, Offset: rec.Offset, Time: rec.Time}, slices.Clone(rec.Events)
	for i, stored := range rec.Events {
		payload, err := es.decode(stored)
		if err != nil {
			return rec, err
		}
		if personal, is := pointerTo(payload).(Personal); is {
			e := &rec.Events[i]
			e.Type, e.Erased = payload.EventType(), true
			if err := panics.Catch(func() (err error) { personal.Redact(); e.Data, err = json.Marshal(personal); return err }); err != nil {
				return rec, fmt.Errorf("redact %s: %w", e.Type, err)
			}
		}
	}
	return rec, nil
}

func pointerTo(payload Payload) any {
	value := reflect.ValueOf(payload)
	if value.Kind() == reflect.Pointer {
		return payload
	}
	pointer := reflect.New(value.Type())
	pointer.Elem().Set(value)
	return pointer.Interface()
}

func sameStore(a, b Store) bool { return reflect.ValueOf(a).Comparable() && a == b }

func (s storeAdapter) Replace(ctx context.Context, slot storage.Slot, old, data []byte) ([]byte, error) {
	return Erasing(s.Store).Replace(ctx, Slot(slot), old, data)
}

func (s storeAdapter) Scrub(ctx context.Context) error { return Erasing(s.Store).Scrub(ctx) }

type notErasing struct{ Store }

var errNotErasing = fmt.Errorf("%w: the store is no ErasingStore", errors.ErrUnsupported)

func (notErasing) Replace(context.Context, Slot, []byte, []byte) ([]byte, error) {
	return nil, errNotErasing
}
func (notErasing) Scrub(context.Context) error { return errNotErasing }
