package aggregate

import (
	"context"
	"fmt"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// An entity that meets an erasure is loaded again from its first record, and redacts each as it reads it.
// So its state, its outcomes and its later snapshots are clean before the store is.

// noteErasure makes the entity load again if a record that it has just applied is an erasure that is new to it.
func (e *entity[S]) noteErasure(rec journal.Record) {
	if rec.Seq > e.Erasure && rec.Erases() {
		e.Erasure, e.unredacted, e.current = rec.Seq, true, false
	}
}

// asErased returns a record as the entity's erasure leaves it, which the store may not have carried out yet.
func (c *cache[S]) asErased(e *entity[S], rec journal.Record) (journal.Record, error) {
	if rec.Seq >= e.Erasure || rec.Erased {
		return rec, nil
	}
	redacted, err := c.rules.Redact(rec)
	if err != nil {
		return rec, fmt.Errorf("entity %q: %w", rec.Key, err)
	}
	return redacted, nil
}

// restartErased empties the entities that hold what an erasure has redacted.
func restartErased[S any](entities map[string]*entity[S]) {
	for _, e := range entities {
		if e.unredacted {
			*e = entity[S]{Erasure: e.Erasure, outcomes: map[string]outcome{}}
		}
	}
}

// MayHaveSnapshot reports whether records of this size in all can have led to a snapshot.
func MayHaveSnapshot(bytes int) bool { return bytes >= minBytesPerSnapshot }

// EmptySnapshots returns rows that replace every snapshot from before an erasure, of any version of the entity.
// The present version gets one even if it has no snapshot, since a process that is behind may yet store that.
func EmptySnapshots(ctx context.Context, p *journal.Partition, erasure journal.Record, version int) ([]storage.Row, error) {
	key := p.RowKey(erasure.Key)
	stored, err := p.Store.Scan(ctx, journal.IndexTable, []string{key}, storage.Range{After: "state/", Before: "state0", Limit: journal.PageOfRecords})
	rows := append(stored, storage.Row{Key: key, Sort: snapshotSort(version)}) //nolint:gocritic // stored is not used again.
	for i := range rows {
		rows[i].Value, rows[i].Version = []byte("null"), erasure.Seq
	}
	return rows, err
}

// OutcomeRows returns a row for every place to which a snapshot from before an erasure may move a record's outcome.
func OutcomeRows(p *journal.Partition, rec, erasure journal.Record) (rows []storage.Row) {
	if rec.ID == "" {
		return nil
	}
	for _, key := range p.OutcomeKeys(rec.Key, rec.ID, erasure.Seq) {
		rows = append(rows, storage.Row{Key: key, Sort: outcomeSort(rec.ID), Value: storage.Marshal(rec.Outcome), Version: erasure.Seq})
	}
	return rows
}
