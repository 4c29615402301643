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

	"golang.org/x/sync/errgroup"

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

func outcomeSort(id string) string    { return "receipt/" + id }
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

// A save is one snapshot on its way to the store, with the outcomes that it moves to rows of their own.
type save struct {
	outcomes map[string]journal.Outcome
	moved    atomic.Bool
}

// snapshot encodes the entities that are due, and stores them in the background. A failure costs only
// speed, and only that entity's.
func (c *cache[S]) snapshot(entities map[string]*entity[S]) {
	for key, e := range entities {
		if e.saving != nil && e.saving.moved.Load() {
			maps.DeleteFunc(e.outcomes, func(id string, _ journal.Outcome) bool { _, moved := e.saving.outcomes[id]; return moved })
			e.saving = nil
		}
		if e.err != nil || e.unredacted || e.Seq <= e.erasure || e.bytesSince < max(minBytesPerSnapshot, e.snapshotBytes) {
			continue
		}
		for id := range e.outcomes {
			e.Moved = e.Moved.with(id)
		}
		row := storage.Row{Key: c.RowKey(key), Sort: snapshotSort(c.rules.Version), Version: e.Seq}
		err := panics.Catch(func() (err error) { row.Value, err = json.Marshal(e); return err })
		s := &save{outcomes: maps.Clone(e.outcomes)}
		e.saving, e.snapshotBytes, e.bytesSince = s, len(row.Value), 0
		c.snapshots.saves.Go(func() {
			if err == nil {
				err = c.save(key, s, row)
			}
			if err != nil {
				slog.Warn("could not save a snapshot", "log", c.Log, "entity", key, "bytes", len(row.Value), "error", err)
			}
		})
	}
}

// save stores the outcomes first, because a load that finds the snapshot no longer reads the records that held them.
func (c *cache[S]) save(entity string, s *save, snapshot storage.Row) error {
	ctx, cancel := context.WithTimeout(c.snapshots.ctx, saveTimeout)
	defer cancel()
	c.snapshots.turns <- struct{}{}
	defer func() { <-c.snapshots.turns }()

	var rows []storage.Row
	for id, outcome := range s.outcomes {
		keys := c.OutcomeKeys(entity, id, snapshot.Version)
		rows = append(rows, storage.Row{Key: keys[len(keys)-1], Sort: outcomeSort(id), Value: storage.Marshal(outcome), Version: 1})
	}
	for page := range slices.Chunk(rows, journal.PageOfRecords) { // On SQLite, commits wait for each write.
		if err := c.Store.Put(ctx, journal.IndexTable, page); err != nil {
			return err
		}
	}
	s.moved.Store(true)
	return c.Store.Put(ctx, journal.IndexTable, []storage.Row{snapshot})
}

// lookUpOutcomes looks for the outcomes of a batch's commands among those that snapshots have moved out.
func (c *cache[S]) lookUpOutcomes(ctx context.Context, batch []*Request[S], entities map[string]*entity[S]) error {
	unknown := map[string]map[string]string{} // entity, sort key, command id
	for _, req := range batch {
		e := entities[req.Key]
		for _, id := range []string{req.ID, req.Alias} {
			if _, known := e.outcomes[id]; known || id == "" || !e.current || !e.Moved.mayHave(id) {
				continue
			}
			if unknown[req.Key] == nil {
				unknown[req.Key] = map[string]string{}
			}
			unknown[req.Key][outcomeSort(id)] = id
		}
	}
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for key, ids := range unknown {
		group.Go(func() error {
			var keys []string
			for _, id := range ids {
				keys = append(keys, c.OutcomeKeys(key, id, entities[key].Seq)...)
			}
			slices.Sort(keys)
			rows, err := c.Store.Get(ctx, journal.IndexTable, slices.Compact(keys), slices.Collect(maps.Keys(ids)))
			for _, row := range rows {
				var outcome journal.Outcome
				if err := json.Unmarshal(row.Value, &outcome); err != nil {
					return err
				}
				entities[key].outcomes[ids[row.Sort]] = outcome
			}
			return err
		})
	}
	return group.Wait()
}
