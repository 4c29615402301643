package eventstore

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/panics"
)

// encode returns the record of what a decision returned.
func (es *Entities[S]) encode(answer any, payloads []Payload, refusal error) (rec journal.Record, err error) {
	if rejection, rejected := errors.AsType[*Rejection](refusal); rejected {
		rec.Rejection = (*journal.Rejection)(rejection)
		return rec, nil
	} else if refusal != nil {
		return rec, refusal
	}
	for _, payload := range payloads {
		event := journal.Event{Type: payload.EventType(), Erases: isErasure(payload)}
		if es.types[event.Type] == nil {
			return rec, fmt.Errorf("event type %s is missing from Entity.Events", event.Type)
		}
		if event.Data, err = json.Marshal(payload); err != nil {
			return rec, err
		}
		if _, private := payload.(Private); !private {
			event.Offset = -1 // The writer gives it the next one.
		}
		rec.Events = append(rec.Events, event)
	}
	rec.Answer, err = json.Marshal(answer)
	return rec, err
}

// apply returns the state after some stored events, or as it was if one of them can't be decoded.
func (es *Entities[S]) apply(state S, events []journal.Event) (_ S, err error) {
	payloads := make([]Payload, len(events))
	for i, stored := range events {
		if payloads[i], err = es.decode(stored); err != nil {
			return state, err
		}
	}
	for _, payload := range payloads {
		state = es.entity.Apply(state, payload)
	}
	return state, nil
}

// decode fails on an unknown type: a decision on a state that lacks an event could be wrong.
func (es *Entities[S]) decode(stored journal.Event) (Payload, error) {
	e, err := es.log.upcast(stored)
	if err != nil {
		return nil, err
	}
	if es.types[e.Type] == nil {
		return nil, fmt.Errorf("event type %s is missing from Entity.Events", e.Type)
	}
	payload := reflect.New(es.types[e.Type])
	if err := json.Unmarshal(e.Data, payload.Interface()); err != nil {
		return nil, fmt.Errorf("decode %s: %w", e.Type, err)
	}
	return payload.Elem().Interface().(Payload), nil
}

// upcast returns a stored event in its newest shape. An upcaster to another type may lead to the next.
func (l *Log) upcast(e journal.Event) (journal.Event, error) {
	upcaster := l.config.Upgrades[e.Type]
	if upcaster == nil {
		return e, nil
	}
	newer := journal.Event{Offset: e.Offset}
	err := panics.Catch(func() error {
		payload, err := upcaster(e.Data)
		if err == nil {
			newer.Type = payload.EventType()
			newer.Data, err = json.Marshal(payload)
		}
		return err
	})
	switch {
	case err != nil:
		return e, fmt.Errorf("upcast %s: %w", e.Type, err)
	case newer.Type == e.Type:
		return newer, nil
	}
	return l.upcast(newer)
}
