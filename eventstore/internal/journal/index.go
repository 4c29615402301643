package journal

import (
	"context"
	"encoding/json"
	"log/slog"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/retry"
)

// The entity index copies a partition's records to where their entities find them. It is written after
// the commit and off its path, so a load reads what lies past the checkpoint from the log itself.

// PageOfRecords is how many are read from the index at once.
const PageOfRecords = 1000

// indexPause lets commits pile up, so that their rows are written many at a time.
const indexPause = time.Second

// IndexTable has, in each entity's segments, copies of its records in runs, its snapshot, and idempotency
// records that the snapshot covers. All of it can be made again from the log.
var IndexTable = storage.TableID{Name: "entities"}

var offsetsTable = storage.TableID{Name: storage.OffsetsTable}

// Checkpoint returns the position up to which every commit is in the index.
func (p *Partition) Checkpoint() Position {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.checkpoint
}

func (p *Partition) setCheckpoint(to Position) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.checkpoint = to
}

// Indexed returns an entity's records in (after, upTo], which must be a page at most. It stops at a gap:
// the index is still being written there, so the log's tail has the rest.
func (p *Partition) Indexed(ctx context.Context, entity string, after, upTo int64) ([]Record, error) {
	runs, err := p.Runs(ctx, entity, after, upTo)
	return Join(runs, after, upTo), err
}

// RunIndex keeps the index up to date until ctx ends. While another process owns the partition, it
// only follows that one's checkpoint.
func (p *Partition) RunIndex(ctx context.Context, owned func() bool) {
	grew := make(chan struct{}, 1)
	defer p.Wake(grew)()
	for {
		if p.Checkpoint().Slot >= p.Head().Slot {
			select {
			case <-grew:
			case <-ctx.Done():
			}
		}
		if !retry.Pause(ctx, indexPause) {
			return
		}
		if p.Checkpoint().Slot >= p.Head().Slot {
			continue // The commit that woke us was indexed last time.
		}
		err := p.loadCheckpoint(ctx)
		if err == nil && owned() {
			err = p.updateIndex(ctx)
		}
		if err != nil && ctx.Err() == nil {
			slog.Debug("the entity index is behind", "log", p.Log, "partition", p.Number, "error", err)
		}
	}
}

// UpdateIndexes brings the index up to the head of each partition. The log must not be open to programs of format 1.
func UpdateIndexes(ctx context.Context, partitions []*Partition) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, p := range partitions {
		group.Go(func() error { return p.updateIndex(ctx) })
	}
	return group.Wait()
}

// updateIndex moves the checkpoint to the head, a page at a time and rows first.
func (p *Partition) updateIndex(ctx context.Context) error {
	for head, done := p.Head(), p.Checkpoint(); done.Slot < head.Slot; done = p.Checkpoint() {
		page, err := p.Read(ctx, done.Slot+1, PageOfCommits)
		if err != nil {
			return err
		}
		var rows []storage.Row
		for _, run := range cutIntoRuns(page) {
			first := run.Records[0]
			rows = append(rows, run.row(p.segmentKey(first.Key, segmentOf(first.Seq))))
		}
		if err := p.Store.Put(ctx, IndexTable, rows); err != nil {
			return err
		}
		end := page[len(page)-1].End()
		row := storage.Row{Key: p.checkpointKey(), Sort: strconv.Itoa(p.Number), Value: storage.Marshal(end), Version: end.Slot}
		if err := p.Store.Put(ctx, offsetsTable, []storage.Row{row}); err != nil {
			return err
		}
		p.setCheckpoint(end)
	}
	return nil
}

func (p *Partition) checkpointKey() string { return "index:" + p.Log }

func (p *Partition) loadCheckpoint(ctx context.Context) error {
	rows, err := p.Store.Get(ctx, offsetsTable, []string{p.checkpointKey()}, []string{strconv.Itoa(p.Number)})
	if err != nil {
		return err
	}
	var stored Position
	for _, row := range rows {
		if err := json.Unmarshal(row.Value, &stored); err != nil {
			return err
		}
	}
	p.setCheckpoint(stored)
	return nil
}
