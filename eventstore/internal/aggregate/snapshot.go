package aggregate

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/panics"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

const (
	// An entity gets a snapshot when its records since the last one outweigh both this and that snapshot.
	// The larger the state, the rarer its snapshots, so their cost per command stays flat.
	minBytesPerSnapshot = 16 << 10

	saveTimeout   = time.Minute
	parallelSaves = 4 // in each partition
)

func snapshotSort(version int) string { return "state/" + strconv.Itoa(version) }

// snapshots are those that a writer is storing in the background.
type snapshots struct {
	ctx    context.Context
	cancel context.CancelFunc
	turns  chan struct{}
	saves  sync.WaitGroup
}

func newSnapshots() *snapshots {
	ctx, cancel := context.WithCancel(context.Background())
	return &snapshots{ctx: ctx, cancel: cancel, turns: make(chan struct{}, parallelSaves)}
}

// close gives them a second to finish.
func (s *snapshots) close() {
	defer time.AfterFunc(time.Second, s.cancel).Stop()
	s.saves.Wait()
}

// A save is some snapshots on their way to the store, with the outcomes that they move to rows.
type save struct {
	outcomes, snapshots []storage.Row
	moved               atomic.Bool
}

// snapshot encodes the entities that are due, and stores them in the background. A failure costs only
// speed. Small snapshots share a write, and one that the store might refuse fails alone.
func (c *cache[S]) snapshot(entities map[string]*entity[S]) {
	shared := &save{}
	for key, e := range entities {
		if e.saving != nil && e.saving.moved.Load() {
			maps.DeleteFunc(e.outcomes, func(_ string, o outcome) bool { return o.seq <= e.savingUpTo })
			e.saving = nil
		}
		if e.err != nil || e.unredacted || e.Seq <= e.Erasure || e.bytesSince < max(minBytesPerSnapshot, e.snapshotBytes) {
			continue
		}
		outcomes := c.moveOutcomes(key, e)
		row := storage.Row{Key: c.RowKey(key), Sort: snapshotSort(c.rules.Version), Version: e.Seq}
		err := panics.Catch(func() (err error) { row.Value, err = json.Marshal(e); return err })
		e.savingUpTo, e.snapshotBytes, e.bytesSince = e.Seq, len(row.Value), 0
		switch {
		case err != nil:
			e.saving = nil
			slog.Warn("could not encode a snapshot", "log", c.Log, "entity", key, "error", err)
		case len(outcomes) == 0 && len(row.Value) <= largeRecord:
			e.saving, shared.snapshots = shared, append(shared.snapshots, row)
		default:
			e.saving = &save{outcomes: outcomes, snapshots: []storage.Row{row}}
			c.startSaving(e.saving)
		}
	}
	if len(shared.snapshots) > 0 {
		c.startSaving(shared)
	}
}

func (c *cache[S]) startSaving(s *save) {
	c.snapshots.saves.Go(func() {
		if err := c.save(s); err != nil {
			slog.Warn("could not save a snapshot", "key", s.snapshots[0].Key, "bytes", len(s.snapshots[0].Value), "error", err)
		}
	})
}

// save stores the outcomes first, because a load that finds the snapshot no longer reads the records that held them.
func (c *cache[S]) save(s *save) error {
	ctx, cancel := context.WithTimeout(c.snapshots.ctx, saveTimeout)
	defer cancel()
	c.snapshots.turns <- struct{}{}
	defer func() { <-c.snapshots.turns }()

	for page := range slices.Chunk(s.outcomes, journal.PageOfRecords) { // On SQLite, commits wait for each write.
		if err := c.Store.Put(ctx, journal.IndexTable, page); err != nil {
			return err
		}
	}
	s.moved.Store(true)
	return c.Store.Put(ctx, journal.IndexTable, s.snapshots)
}
