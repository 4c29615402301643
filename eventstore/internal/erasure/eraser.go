// Package erasure rewrites what a store holds of an entity, once the log has an erasure for it.
//
// The log is the list of work: an eraser reads it from a checkpoint, as the entity index does. Every step
// can be repeated, by any number of processes at once. A commit is changed only by compare-and-swap. A row
// is overwritten with the erasure's number as its version, which is higher than that of any earlier copy.
// So a process that is behind can't put the old value back.
package erasure

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore/internal/aggregate"
	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/retry"
)

const (
	pause      = time.Second // lets erasures pile up, so that they share writes
	rowsAtOnce = 256         // On SQLite, commits wait for each write.
)

// Rules are what an eraser must know of a log's entities.
type Rules struct {
	Version int // of snapshots
	Redact  func(journal.Record) (journal.Record, error)
}

// An Eraser carries out the erasures of one partition.
type Eraser struct {
	partition *journal.Partition
	store     storage.ErasingStore
	rules     Rules
	scrubber  *Scrubber

	turn  chan struct{} // is full while sweep runs
	sweep journal.Sweep
}

// New returns an eraser that is yet to be run.
func New(p *journal.Partition, store storage.ErasingStore, rules Rules, scrubber *Scrubber) *Eraser {
	e := &Eraser{partition: p, store: store, rules: rules, scrubber: scrubber, turn: make(chan struct{}, 1)}
	e.sweep = journal.Sweep{Partition: p, Name: "erasures", Pick: journal.Record.Erases, Work: e.erase}
	return e
}

// Run keeps up with the log until ctx ends, while this process owns the partition.
func (e *Eraser) Run(ctx context.Context, owned func() bool) {
	for failing := false; retry.Pause(ctx, pause); {
		if !owned() {
			continue
		}
		err := e.catchUp(ctx)
		if err != nil && !failing && ctx.Err() == nil && !isOutage(err) {
			slog.Warn("an erasure is stuck", "log", e.partition.Log, "partition", e.partition.Number, "error", err)
		}
		failing = err != nil && !isOutage(err)
	}
}

// Finish returns when all erasures that were acknowledged before the call are carried out.
func (e *Eraser) Finish(ctx context.Context) error {
	if err := e.partition.Refresh(ctx); err != nil {
		return err
	}
	return e.catchUp(ctx)
}

func (e *Eraser) catchUp(ctx context.Context) error {
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
		return e.sweep.Run(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A plan is some records to redact, with the rows that replace their copies.
type plan struct {
	records []journal.Record
	derived []storage.Row // snapshots, and the outcomes that those have moved
	copies  []storage.Row // of the records
}

// erase finds the records before each erasure in the entity index, and redacts about a page of them at a time.
func (e *Eraser) erase(ctx context.Context, erasures []journal.Record) error {
	if err := journal.UpdateIndexes(ctx, []*journal.Partition{e.partition}); err != nil {
		return err
	}
	next := &plan{}
	for _, erasure := range erasures {
		for after := int64(0); after < erasure.Seq-1; after += journal.PageOfRecords {
			if err := e.addPage(ctx, next, erasure, after); err != nil {
				return err
			}
			if len(next.records) >= journal.PageOfRecords {
				if err := e.carryOut(ctx, next); err != nil {
					return err
				}
				next = &plan{}
			}
		}
	}
	if err := e.carryOut(ctx, next); err != nil {
		return err
	}
	return e.scrubber.Request(ctx)
}

// addPage plans for a page of the records before an erasure, unless that was done before.
func (e *Eraser) addPage(ctx context.Context, next *plan, erasure journal.Record, after int64) error {
	upTo := min(after+journal.PageOfRecords, erasure.Seq-1)
	runs, err := e.partition.Runs(ctx, erasure.Key, after, upTo)
	records := journal.Join(runs, after, upTo)
	switch {
	case err != nil:
		return err
	case len(records) < int(upTo-after):
		return fmt.Errorf("the index of entity %q is %w: it lacks records", erasure.Key, storage.ErrDamaged)
	}
	lengths, done := map[int64]int{}, true // of the runs, by their first records
	for _, run := range runs {
		first := run.Records[0].Seq
		lengths[first], done = max(lengths[first], len(run.Records)), done && run.Version >= erasure.Seq
	}
	if done && len(lengths) == len(records) {
		return nil
	}
	var outcomes []storage.Row
	var bytes int
	for i, rec := range records {
		bytes += rec.Size()
		if records[i], err = e.rules.Redact(rec); err != nil {
			return fmt.Errorf("entity %q: %w", erasure.Key, err)
		}
		outcomes = append(outcomes, aggregate.OutcomeRows(e.partition, records[i], erasure)...)
	}
	// Every record gets a row, since a process that is behind may start a run at any. No run gets shorter,
	// so the index lacks nothing while only some of the rows are written.
	for i, rec := range records {
		run := journal.Run{Records: records[i : i+max(1, lengths[rec.Seq])], Version: erasure.Seq}
		next.records, next.copies = append(next.records, rec), append(next.copies, e.partition.RunRows(run)...)
	}
	if after == 0 && !aggregate.MayHaveSnapshot(bytes) { // Most entities are this small, and a full page never is.
		return nil
	}
	snapshots, err := aggregate.EmptySnapshots(ctx, e.partition, erasure, e.rules.Version)
	next.derived = append(next.derived, slices.Concat(outcomes, snapshots)...)
	return err
}

// carryOut writes the index's copies last, since those are what tells that the rest is done.
func (e *Eraser) carryOut(ctx context.Context, p *plan) error {
	if err := e.put(ctx, p.derived); err != nil {
		return err
	}
	if err := e.redactCommits(ctx, p.records); err != nil {
		return err
	}
	return e.put(ctx, p.copies)
}

func (e *Eraser) put(ctx context.Context, rows []storage.Row) error {
	for some := range slices.Chunk(rows, rowsAtOnce) {
		if err := e.store.Put(ctx, journal.IndexTable, some); err != nil {
			return err
		}
	}
	return nil
}

func isOutage(err error) bool { return errors.Is(err, storage.ErrUnavailable) }
