package eventstore

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/timers"
)

const eventsInHistory = 100

// A History is an entity as of one of its events. Private events have no part in it.
type History struct {
	Key    string  `json:"key"`
	Offset int64   `json:"offset"` // of that event; 0 if the entity had none yet
	Number int64   `json:"number"` // of that event among the entity's own, counting from 1
	State  any     `json:"state"`
	Events []Event `json:"events"` // the last hundred up to there, oldest first
}

// entityInfo is what a log knows of its [Entities], whose type it can't name.
type entityInfo struct {
	events  []Payload
	timers  []*timers.Queue
	history func(ctx context.Context, key string, offset, number int64) (History, error)
}

// EventTypes returns one value of each type of payload that the log's [Entities] publish.
func (l *Log) EventTypes() (public []Payload) {
	if info := l.entities.Load(); info != nil {
		public = slices.Clone(info.events)
	}
	return slices.DeleteFunc(public, func(payload Payload) bool { _, private := payload.(Private); return private })
}

// History folds an entity's events up to an offset of its partition. The log must have [Entities].
func (l *Log) History(ctx context.Context, key string, upTo int64) (History, error) {
	return l.history(ctx, key, upTo, math.MaxInt64)
}

// HistoryByNumber is [Log.History] for an entity's first events, up to the one with this number.
func (l *Log) HistoryByNumber(ctx context.Context, key string, number int64) (History, error) {
	return l.history(ctx, key, math.MaxInt64, number)
}

func (l *Log) history(ctx context.Context, key string, offset, number int64) (History, error) {
	info := l.entities.Load()
	if info == nil {
		return History{}, errors.New("the log has no entities")
	}
	if err := checkKey(key); err != nil {
		return History{}, err
	}
	return info.history(ctx, key, offset, number)
}

func (es *Entities[S]) history(ctx context.Context, key string, offset, number int64) (History, error) {
	h, partition := History{Key: key, Events: []Event{}}, es.partitionOf(key)
	var state S
	var unreadable error
	err := es.log.partitions[partition].History(ctx, key, 0, math.MaxInt64, func(rec journal.Record) {
		for i, stored := range rec.Events {
			if stored.Offset == 0 || stored.Offset > offset || h.Number >= number || unreadable != nil {
				continue
			}
			event, err := es.log.event(partition, rec, stored)
			if unreadable = err; err == nil {
				state, unreadable = es.apply(state, rec.Events[i:i+1])
			}
			h.Number++
			h.Offset, h.Events = stored.Offset, append(h.Events[max(0, len(h.Events)+1-eventsInHistory):], event)
		}
	})
	h.State = state
	return h, errors.Join(err, unreadable)
}
