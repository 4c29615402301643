package eventstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

const eventsInHistory = 100

// A History is an entity as of one of its events. Private events have no part in it.
type History struct {
	Key    string  `json:"key"`
	Offset int64   `json:"offset"` // of that event; 0 if the entity had none yet
	State  any     `json:"state"`
	Events []Event `json:"events"` // the last hundred up to there, oldest first
}

// History folds an entity's events up to an offset of its partition. The log must have [Entities].
func (l *Log) History(ctx context.Context, key string, upTo int64) (History, error) {
	fold := l.history.Load()
	if fold == nil {
		return History{}, errors.New("the log has no entities")
	}
	if !storable(key) {
		return History{}, fmt.Errorf("an entity's key must be short UTF-8 text, unlike %.80q", key)
	}
	return (*fold)(ctx, key, upTo)
}

func (es *Entities[S]) history(ctx context.Context, key string, upTo int64) (History, error) {
	h := History{Key: key, Events: []Event{}}
	var state S
	ix := es.writerOf(key).index
	err := ix.eachRecord(ctx, key, func(rec record) error {
		for _, stored := range rec.Events {
			if stored.Offset == 0 || stored.Offset > upTo {
				continue
			}
			payload, err := es.decode(stored)
			if err != nil {
				return err
			}
			event, err := es.log.event(ix.number, rec, stored)
			if err != nil {
				return err
			}
			state, h.Offset = es.entity.Apply(state, payload), stored.Offset
			h.Events = append(h.Events[max(0, len(h.Events)+1-eventsInHistory):], event)
		}
		return nil
	})
	h.State = state
	return h, err
}

// eachRecord visits all of an entity's records in order: those in the index, then those in the log's tail.
func (ix *index) eachRecord(ctx context.Context, key string, visit func(record) error) error {
	var seq int64
	next := func(records ...record) error {
		for _, rec := range records {
			if rec.Key != key || rec.Seq != seq+1 {
				continue // The two overlap, and the index has gaps where it is being written.
			}
			seq++
			if err := visit(rec); err != nil {
				return err
			}
		}
		return nil
	}
	checkpoint := *ix.checkpoint.Load()
	for before := int64(-pageOfRecords); seq-before == pageOfRecords; {
		before = seq
		rows, err := ix.store.Scan(ctx, indexTable, []string{ix.rowKey(key)}, Range{After: recordSort(seq), Before: afterRecords, Limit: pageOfRecords})
		records := make([]record, len(rows))
		for i, row := range rows {
			err = errors.Join(err, json.Unmarshal(row.Value, &records[i]))
		}
		if err == nil {
			err = next(records...)
		}
		if err != nil {
			return err
		}
	}
	if err := ix.refresh(ctx); err != nil {
		return err
	}
	return ix.each(ctx, checkpoint.Slot, ix.head().Slot, func(tail *commit) error { return next(tail.Records...) })
}
