package aggregate

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// An entity has the outcomes since its snapshot in memory. An older one is in one of two places. The outcomes
// of its first records stay in those records, and the snapshot's [idHashes] say which to read. Later ones
// move to rows of their own, so that the snapshot stops growing.

// An outcome is a command's idempotency record.
type outcome struct {
	journal.Outcome
	seq int64 // of its record, or zero if it was looked up
}

func outcomeSort(id string) string { return "receipt/" + id }

// remember keeps the outcome of a record that the entity has just applied.
func (e *entity[S]) remember(rec journal.Record) {
	e.outcomes[rec.ID] = outcome{rec.Outcome, rec.Seq}
	if rec.Seq <= HashedRecords {
		e.Hashes = e.Hashes.with(rec.Seq, rec.ID)
	}
}

// outcomeOf returns what became of a command, if the entity has seen it before.
func (e *entity[S]) outcomeOf(req *Request[S]) (_ journal.Outcome, seen bool) {
	found, seen := e.outcomes[req.ID]
	if !seen {
		found, seen = e.outcomes[req.Alias]
	}
	if found.Erased { // Nothing is left to compare the request with.
		found.Fingerprint, found.Rejection = req.Fingerprint, journal.Erased
	}
	return found.Outcome, seen
}

// lookUpOutcomes looks for the outcomes of a batch's commands among those that snapshots cover.
func (c *cache[S]) lookUpOutcomes(ctx context.Context, batch []*Request[S], entities map[string]*entity[S]) error {
	inRecords, inRows := map[string][]int64{}, map[string][]string{} // by entity
	for _, req := range batch {
		e := entities[req.Key]
		for _, id := range []string{req.ID, req.Alias} {
			if _, known := e.outcomes[id]; known || id == "" || !e.current {
				continue
			}
			if seqs := e.Hashes.find(id); len(seqs) > 0 {
				inRecords[req.Key] = append(inRecords[req.Key], seqs...)
			}
			if e.Moved.mayHave(id) {
				inRows[req.Key] = append(inRows[req.Key], id)
			}
		}
	}
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for key, e := range entities {
		if len(inRecords[key])+len(inRows[key]) > 0 {
			group.Go(func() error {
				if err := c.readOutcomeRows(ctx, key, e, inRows[key]); err != nil {
					return err
				}
				return c.readOutcomesOf(ctx, key, e, inRecords[key])
			})
		}
	}
	return group.Wait()
}

// readOutcomesOf reads the outcomes of the records with these numbers.
func (c *cache[S]) readOutcomesOf(ctx context.Context, key string, e *entity[S], seqs []int64) error {
	if len(seqs) == 0 {
		return nil
	}
	reached, last := slices.Min(seqs)-1, slices.Max(seqs)
	err := c.History(ctx, key, reached, last, func(rec journal.Record) {
		if reached = rec.Seq; e.err == nil && rec.ID != "" && slices.Contains(seqs, rec.Seq) {
			rec, e.err = c.asErased(e, rec)
			e.outcomes[rec.ID] = outcome{Outcome: rec.Outcome}
		}
	})
	if err == nil && reached < last { // A retry must never be decided afresh.
		e.err = fmt.Errorf("the index of entity %q lacks record %d", key, reached+1)
	}
	return e.ownDamage(err)
}

func (c *cache[S]) readOutcomeRows(ctx context.Context, key string, e *entity[S], ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	var keys []string
	bySort := map[string]string{}
	for _, id := range ids {
		keys, bySort[outcomeSort(id)] = append(keys, c.OutcomeKeys(key, id, e.Seq)...), id
	}
	slices.Sort(keys)
	rows, err := c.Store.Get(ctx, journal.IndexTable, slices.Compact(keys), slices.Collect(maps.Keys(bySort)))
	for _, row := range rows {
		var found outcome
		if err := json.Unmarshal(row.Value, &found.Outcome); err != nil {
			return err
		}
		e.outcomes[bySort[row.Sort]] = found
	}
	return err
}

// moveOutcomes returns the rows that an entity's snapshot needs, and adds their ids to its filter.
func (c *cache[S]) moveOutcomes(key string, e *entity[S]) (rows []storage.Row) {
	for id, o := range e.outcomes {
		if o.seq > HashedRecords {
			keys := c.OutcomeKeys(key, id, e.Seq)
			rows = append(rows, storage.Row{Key: keys[len(keys)-1], Sort: outcomeSort(id), Value: storage.Marshal(o.Outcome), Version: 1})
			e.Moved = e.Moved.with(id)
		}
	}
	return rows
}
