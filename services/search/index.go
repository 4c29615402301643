package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

// An index is the documents that one log gives, and its place in that log.
type index struct {
	file   *file
	table  string
	source eventstore.Source
	change func(eventstore.Event) (change, error)

	moved   kit.Signal
	due     atomic.Pointer[eventstore.Cursor] // how far it should have come by now
	failure atomic.Pointer[failure]

	verifying atomic.Pointer[eventstore.Verification]
}

// A failure is what holds up one generation of an index.
type failure struct {
	error
	generation int
	lost       bool // The index has events that its log has lost, so its offsets mean nothing.
}

// fail logs a failure once, however often it is repeated.
func (x *index) fail(f failure) {
	if last := x.failure.Swap(&f); last == nil || last.Error() != f.Error() {
		slog.Error("an index is stuck", "index", x.table, "error", f.error)
	}
}

var errMoved = errors.New("the index has been started again")

// Each transaction has a cost of its own, so after a small batch the index waits for more to gather.
const (
	trickle = 50
	linger  = 100 * time.Millisecond
)

// follow reads all partitions of the log until ctx ends.
func (x *index) follow(ctx context.Context) {
	_ = kit.Retry(ctx, func(progressed func()) error {
		from, err := x.stored(ctx)
		if err != nil {
			return err
		}
		err = x.source.Follow(ctx, from.Cursor, func(events []eventstore.Event) error {
			// A stop lets the batch finish.
			if err := x.apply(context.WithoutCancel(ctx), from.Generation, events); err != nil {
				return err
			}
			x.failure.Store(nil)
			x.moved.Notify()
			if progressed(); len(events) < trickle {
				kit.Sleep(ctx, linger)
			}
			return nil
		})
		switch {
		case ctx.Err() != nil, errors.Is(err, eventstore.ErrUnavailable), errors.Is(err, errMoved):
		case eventstore.LostHistory(err):
			return errors.Join(err, x.restart(ctx, from.Generation, err))
		default:
			x.fail(failure{err, from.Generation, false})
		}
		return err
	})
}

// apply writes events and their offsets in one transaction. It reads the offsets in that transaction
// too, so it passes over what was delivered before, or what another process has applied meanwhile.
func (x *index) apply(ctx context.Context, generation int, events []eventstore.Event) error {
	return x.file.write(ctx, func(tx *sql.Tx) error {
		at, err := x.readPlace(ctx, tx)
		if err != nil {
			return err
		} else if at.Generation != generation {
			return errMoved
		}
		var changes []change
		for _, e := range events {
			next := at.Offsets[e.Partition] + 1
			if e.Offset > next || at.Epoch != "" && at.Epoch != e.Epoch {
				return errMoved
			} else if e.Offset < next {
				continue
			}
			c, err := x.change(e)
			if err != nil {
				return fmt.Errorf("%s at offset %d:%d: %w", e.Type, e.Partition, e.Offset, err)
			} else if c.key != "" {
				changes = append(changes, c)
			}
			at.Epoch, at.Offsets[e.Partition], at.Last[e.Partition] = e.Epoch, e.Offset, e.ID
		}
		if err := writeChanges(ctx, tx, x.table, changes); err != nil {
			return err
		}
		if slices.ContainsFunc(events, func(e eventstore.Event) bool { return e.Erases }) {
			if _, err := askForScrub(ctx, tx); err != nil {
				return err
			}
		}
		return x.writePlace(ctx, tx, at)
	})
}
