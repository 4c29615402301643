package eventstore

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/internal/retry"
)

// indexPause lets commits pile up, so that their rows are written many at a time.
const indexPause = time.Second

// indexTable has, under each entity's key, copies of its records, its snapshot, and the receipts
// that the snapshot covers. All of it can be made again from the log.
var indexTable = TableID{Name: "entities"}

func recordSort(seq int64) string     { return fmt.Sprintf("record/%012d", seq) }
func receiptSort(id string) string    { return "receipt/" + id }
func snapshotSort(version int) string { return "state/" + strconv.Itoa(version) }

const afterRecords = "record0" // '0' follows '/'

// An index copies a partition's records to where their entities find them. It runs after the commit
// and off its path: a load reads what lies past the checkpoint from the log itself.
type index struct {
	*partition
	checkpoint atomic.Pointer[mark] // every commit up to here is indexed
}

func (ix *index) rowKey(entity string) string { return ix.log + ":" + entity }

// recover finds the end of the partition by reading on from the checkpoint.
func (ix *index) recover(ctx context.Context) error {
	if err := ix.loadCheckpoint(ctx); err != nil {
		return err
	}
	ix.last = *ix.checkpoint.Load()
	if err := ix.refresh(ctx); err != nil {
		return err
	}
	// The writer before us may have died in the middle of a commit.
	if err := ix.store.Settle(ctx, ix.slot(ix.head().Slot+1)); err != nil {
		return err
	}
	if err := ix.refresh(ctx); err != nil {
		return err
	}
	return ix.update(ctx)
}

func (ix *index) run(ctx context.Context, mine func() bool) {
	for {
		if grew := ix.grew.Next(); ix.checkpoint.Load().Slot >= ix.head().Slot {
			select {
			case <-grew:
			case <-ctx.Done():
			}
		}
		if !retry.Pause(ctx, indexPause) {
			return
		}
		if ix.checkpoint.Load().Slot >= ix.head().Slot {
			continue // It was another partition that grew.
		}
		err := ix.loadCheckpoint(ctx)
		if err == nil && mine() {
			err = ix.update(ctx)
		}
		if err != nil && ctx.Err() == nil {
			slog.Debug("the entity index is behind", "log", ix.log, "partition", ix.number, "error", err)
		}
	}
}

// update moves the checkpoint to the head, a page at a time and rows first.
func (ix *index) update(ctx context.Context) error {
	for head := ix.head(); ix.checkpoint.Load().Slot < head.Slot; {
		page, err := ix.read(ctx, ix.checkpoint.Load().Slot+1, pageOfCommits)
		if err != nil {
			return err
		}
		var rows []Row
		for _, c := range page {
			for _, rec := range c.Records {
				rows = append(rows, Row{ix.rowKey(rec.Key), recordSort(rec.Seq), mustJSON(rec), rec.Seq})
			}
		}
		if err := ix.store.Put(ctx, indexTable, rows); err != nil {
			return err
		}
		end := page[len(page)-1].end()
		row := Row{ix.checkpointKey(), strconv.Itoa(ix.number), mustJSON(end), end.Slot}
		if err := ix.store.Put(ctx, TableID{Name: offsetsTable}, []Row{row}); err != nil {
			return err
		}
		ix.checkpoint.Store(&end)
	}
	return nil
}

func (ix *index) checkpointKey() string { return "index:" + ix.log }

func (ix *index) loadCheckpoint(ctx context.Context) error {
	rows, err := ix.store.Get(ctx, TableID{Name: offsetsTable}, []string{ix.checkpointKey()}, []string{strconv.Itoa(ix.number)})
	if err != nil {
		return err
	}
	var stored mark
	for _, row := range rows {
		if err := json.Unmarshal(row.Value, &stored); err != nil {
			return err
		}
	}
	ix.checkpoint.Store(&stored)
	return nil
}
