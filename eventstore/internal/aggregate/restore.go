package aggregate

import (
	"context"
	"encoding/json"
	"maps"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/panics"
)

const parallelReads = 16

// restore fills entities from their snapshots, then the index, then the tail of the log. It reads one
// page of the index for each, so that a long history doesn't hold up the partition's other entities.
func (c *cache[S]) restore(ctx context.Context, head journal.Position, all, missing map[string]*entity[S]) error {
	// Read before the index: whatever is indexed after this is then found in the tail.
	checkpoint := c.Checkpoint()

	restartErased(all)
	longer, err := c.restoreSnapshots(ctx, missing)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for key, e := range all {
		if !e.loading() {
			continue
		}
		if c.lru.Add(key, e); missing[key] == nil || longer[key] {
			group.Go(func() error { return c.replayPage(ctx, key, e) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return c.replayTail(ctx, checkpoint, head, all)
}

// replayTail completes the entities that have read all that the index has of them.
func (c *cache[S]) replayTail(ctx context.Context, checkpoint, head journal.Position, all map[string]*entity[S]) error {
	due := maps.Clone(all)
	if maps.DeleteFunc(due, func(_ string, e *entity[S]) bool { return !e.loading() || e.morePages }); len(due) == 0 {
		return nil
	}
	err := c.EachRecord(ctx, checkpoint.Slot, head.Slot, func(rec journal.Record) {
		if e := due[rec.Key]; e != nil && e.err == nil {
			e.err = c.apply(e, rec)
		}
	})
	for _, e := range due {
		e.current = err == nil && !e.unredacted
	}
	return err
}

// restoreSnapshots reports the entities of which the index may have more. It takes one query, which
// is all that an entity costs if it is new or has one record.
func (c *cache[S]) restoreSnapshots(ctx context.Context, entities map[string]*entity[S]) (longer map[string]bool, err error) {
	if len(entities) == 0 {
		return nil, nil
	}
	var keys []string
	for key := range entities {
		keys = append(keys, c.RowKey(key))
	}
	first, snapshot := journal.RecordSort(1), snapshotSort(c.rules.Version)
	rows, err := c.Store.Get(ctx, journal.IndexTable, keys, []string{first, journal.RecordSort(2), snapshot})
	longer = map[string]bool{}
	for _, row := range rows {
		key := strings.TrimPrefix(row.Key, c.RowKey(""))
		if e := entities[key]; row.Sort == snapshot {
			e.snapshotBytes, e.err = len(row.Value), panics.Catch(func() error { return json.Unmarshal(row.Value, e) })
		}
		longer[key] = longer[key] || row.Sort != first
	}
	for _, row := range rows {
		if key := strings.TrimPrefix(row.Key, c.RowKey("")); !longer[key] {
			var run journal.Run
			run, entities[key].err = journal.DecodeRun(row)
			c.applyAll(entities[key], run.Records)
			longer[key] = len(run.Records) > 1
		}
	}
	return longer, err
}

func (c *cache[S]) replayPage(ctx context.Context, key string, e *entity[S]) error {
	page, err := c.Indexed(ctx, key, e.Seq, e.Seq+journal.PageOfRecords)
	c.applyAll(e, page)
	e.morePages = len(page) == journal.PageOfRecords
	return e.ownDamage(err)
}

func (c *cache[S]) applyAll(e *entity[S], records []journal.Record) {
	for i := 0; i < len(records) && e.err == nil; i++ {
		e.err = c.apply(e, records[i])
	}
}
