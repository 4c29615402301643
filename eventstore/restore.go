package eventstore

import (
	"context"
	"encoding/json"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	pageOfRecords = 1000
	parallelReads = 16
)

// restore fills entities from their snapshots, then the index, then the tail of the log.
func (c *cache[S]) restore(ctx context.Context, head mark, entities map[string]*loaded[S]) error {
	if len(entities) == 0 {
		return nil
	}
	// Read before the index: whatever is indexed after this is then found in the tail.
	checkpoint := *c.checkpoint.Load()

	indexed, err := c.restoreSnapshots(ctx, entities)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for key, e := range indexed {
		group.Go(func() error { return c.replayIndex(ctx, key, e) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return c.each(ctx, checkpoint.Slot, head.Slot, func(tail *commit) error {
		for _, rec := range tail.Records {
			if e := entities[rec.Key]; e != nil && e.err == nil {
				e.err = c.apply(e, rec)
			}
		}
		return nil
	})
}

// restoreSnapshots returns the entities of which the index may have more. It takes one query, which
// is all that an entity costs if it is new or has one record.
func (c *cache[S]) restoreSnapshots(ctx context.Context, entities map[string]*loaded[S]) (map[string]*loaded[S], error) {
	var keys []string
	for key := range entities {
		keys = append(keys, c.rowKey(key))
	}
	snapshot := snapshotSort(c.entities.entity.Version)
	rows, err := c.store.Get(ctx, indexTable, keys, []string{recordSort(1), recordSort(2), snapshot})
	indexed := map[string]*loaded[S]{}
	for _, row := range rows {
		key := strings.TrimPrefix(row.Key, c.rowKey(""))
		e := entities[key]
		if row.Sort == snapshot {
			e.snapshotBytes, e.err = len(row.Value), json.Unmarshal(row.Value, e)
		}
		if row.Sort != recordSort(1) {
			indexed[key] = e
		}
	}
	for _, row := range rows {
		if key := strings.TrimPrefix(row.Key, c.rowKey("")); indexed[key] == nil {
			c.applyRow(entities[key], row)
		}
	}
	return indexed, err
}

// replayIndex stops at a gap: the index is being written there, so the tail has the rest.
func (c *cache[S]) replayIndex(ctx context.Context, key string, e *loaded[S]) error {
	for e.err == nil {
		rows, err := c.store.Scan(ctx, indexTable, []string{c.rowKey(key)}, Range{After: recordSort(e.Seq), Before: afterRecords, Limit: pageOfRecords})
		if err != nil {
			return err
		}
		for _, row := range rows {
			if !c.applyRow(e, row) {
				return nil
			}
		}
		if len(rows) < pageOfRecords {
			break
		}
		c.snapshot(ctx, map[string]*loaded[S]{key: e}) // If a long history runs out of time, the next load goes on from here.
	}
	return nil
}

// applyRow reports whether the row had the entity's next record, and that was applied.
func (c *cache[S]) applyRow(e *loaded[S], row Row) bool {
	var rec record
	if e.err = decodeOwn(row.Value, &rec); e.err != nil || rec.Seq != e.Seq+1 {
		return false
	}
	e.err = c.apply(e, rec)
	return e.err == nil
}
