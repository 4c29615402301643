package eventstore

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
)

// An entity gets a snapshot when its records since the last one outweigh both this and that snapshot.
// The larger the state, the rarer its snapshots, so their cost per command stays flat.
const minBytesPerSnapshot = 16 << 10

// snapshot saves those entities that are due. A failure costs only speed.
func (c *cache[S]) snapshot(ctx context.Context, entities map[string]*loaded[S]) {
	due := map[string]*loaded[S]{}
	for key, e := range entities {
		if e.err == nil && e.bytesSince >= max(minBytesPerSnapshot, e.snapshotBytes) {
			due[key], e.bytesSince = e, 0
		}
	}
	if len(due) == 0 {
		return
	}
	if err := c.save(ctx, due); err != nil {
		slog.Warn("could not save snapshots", "log", c.log, "error", err)
	}
}

// save moves the entities' receipts out of memory into rows of their own. They go first, because a
// load that finds a snapshot no longer reads the records that held them.
func (c *cache[S]) save(ctx context.Context, entities map[string]*loaded[S]) error {
	var receipts, snapshots []Row
	for key, e := range entities {
		for id, r := range e.receipts {
			receipts, e.Moved = append(receipts, Row{c.rowKey(key), receiptSort(id), mustJSON(r), 1}), e.Moved.with(id)
		}
	}
	if err := c.store.Put(ctx, indexTable, receipts); err != nil {
		return err
	}
	for key, e := range entities {
		state, err := json.Marshal(e)
		if err != nil {
			return fmt.Errorf("entity %q: %w", key, err)
		}
		e.snapshotBytes, e.receipts = len(state), map[string]receipt{}
		snapshots = append(snapshots, Row{c.rowKey(key), snapshotSort(c.entities.entity.Version), state, e.Seq})
	}
	return c.store.Put(ctx, indexTable, snapshots)
}

// recall looks for the receipts of a batch's commands among those that snapshots have moved out.
func (c *cache[S]) recall(ctx context.Context, batch []*request[S], entities map[string]*loaded[S]) error {
	unknown := map[string]map[string]string{} // entity, sort key, command id
	for _, req := range batch {
		e := entities[req.Key]
		if _, known := e.receipts[req.ID]; known || req.ID == "" || !e.Moved.mayHave(req.ID) {
			continue
		}
		if unknown[req.Key] == nil {
			unknown[req.Key] = map[string]string{}
		}
		unknown[req.Key][receiptSort(req.ID)] = req.ID
	}
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for key, ids := range unknown {
		group.Go(func() error {
			rows, err := c.store.Get(ctx, indexTable, []string{c.rowKey(key)}, slices.Collect(maps.Keys(ids)))
			for _, row := range rows {
				var r receipt
				if err := json.Unmarshal(row.Value, &r); err != nil {
					return err
				}
				entities[key].receipts[ids[row.Sort]] = r
			}
			return err
		})
	}
	return group.Wait()
}
