package erasure

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

type recordID struct {
	Key string
	Seq int64
}

// redactCommits finds the slots that hold some records, by their offsets, and rewrites each slot once.
func (e *Eraser) redactCommits(ctx context.Context, records []journal.Record) error {
	left := map[recordID]bool{}
	for _, rec := range records {
		left[recordID{rec.Key, rec.Seq}] = true
	}
	slices.SortFunc(records, func(a, b journal.Record) int { return cmp.Compare(a.Offset, b.Offset) })
	var visited int64
	for _, rec := range records {
		for left[recordID{rec.Key, rec.Seq}] { // Commits with no public event share an offset, so it may take several.
			c, err := e.firstToReach(ctx, visited, rec.Offset)
			if err != nil {
				return fmt.Errorf("find record %d of entity %q: %w", rec.Seq, rec.Key, err)
			}
			if visited = c.Slot; slices.ContainsFunc(c.Records, func(r journal.Record) bool { return left[recordID{r.Key, r.Seq}] }) {
				if err := e.redactSlot(ctx, c.Slot, left); err != nil {
					return err
				}
			}
			for _, r := range c.Records {
				delete(left, recordID{r.Key, r.Seq})
			}
		}
	}
	return nil
}

// firstToReach returns the first commit after a slot that ends at or past an offset. Its steps double until they
// overshoot, so the nearer the commit, the fewer the reads.
func (e *Eraser) firstToReach(ctx context.Context, after, offset int64) (found *journal.Commit, _ error) {
	head := e.partition.Head().Slot
	for step := int64(1); found == nil || found.Slot > after+1; step *= 2 {
		try := min(after+step, head)
		if found != nil {
			try = (after + found.Slot) / 2
		} else if try == after {
			return nil, fmt.Errorf("the log is %w: only its index has that record", storage.ErrDamaged)
		}
		page, err := e.partition.Read(ctx, try, 1)
		if err != nil {
			return nil, err
		}
		if page[0].End().Offset >= offset {
			found = page[0]
		} else {
			after = try
		}
	}
	return found, nil
}

// redactSlot leaves the commit's other records as they are, byte for byte.
func (e *Eraser) redactSlot(ctx context.Context, number int64, wanted map[recordID]bool) error {
	slot := storage.Slot{Log: e.partition.Log, Partition: e.partition.Number, Number: number}
	return storage.Rewrite(ctx, e.store, slot, func(data []byte) ([]byte, error) {
		var commit struct {
			ID      string            `json:"id"`
			Records []json.RawMessage `json:"records"`
		}
		if err := json.Unmarshal(data, &commit); err != nil {
			return nil, err
		}
		for i, stored := range commit.Records {
			var rec journal.Record
			err := storage.Unmarshal(stored, &rec)
			if err == nil && wanted[recordID{rec.Key, rec.Seq}] {
				rec, err = e.rules.Redact(rec)
				commit.Records[i] = storage.Marshal(rec)
			}
			if err != nil {
				return nil, err
			}
		}
		return storage.Marshal(commit), nil
	})
}
