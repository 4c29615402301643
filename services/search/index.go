package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"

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
	failure atomic.Pointer[error]
}

var errMoved = errors.New("another process has started the index again")

// follow reads all partitions of the log until ctx ends.
func (x *index) follow(ctx context.Context) {
	_ = kit.Retry(ctx, func(progressed func()) error {
		from, err := x.stored(ctx)
		if err != nil {
			return err
		}
		err = x.source.Follow(ctx, from, func(events []eventstore.Event) error {
			// A stop lets the batch finish.
			if err := x.apply(context.WithoutCancel(ctx), events); err != nil {
				return err
			}
			x.failure.Store(nil)
			x.moved.Notify()
			progressed()
			return nil
		})
		switch {
		case ctx.Err() != nil, errors.Is(err, eventstore.ErrUnavailable), errors.Is(err, errMoved):
		case errors.Is(err, eventstore.ErrEpochMismatch), errors.Is(err, eventstore.ErrOffsetAhead):
			slog.Error("the log is not the one that was indexed: building the index again", "index", x.table, "error", err)
			return errors.Join(err, x.empty(ctx))
		default:
			x.failure.Store(&err)
			slog.Error("an index is stuck", "index", x.table, "error", err)
		}
		return err
	})
}

// apply writes events and their offsets in one transaction. It reads the offsets in that transaction
// too, so it passes over what was delivered before, or what another process has applied meanwhile.
func (x *index) apply(ctx context.Context, events []eventstore.Event) error {
	return x.file.write(ctx, func(tx *sql.Tx) error {
		at, err := x.cursor(ctx, tx)
		if err != nil {
			return err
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
			at.Epoch, at.Offsets[e.Partition] = e.Epoch, e.Offset
		}
		if err := writeChanges(ctx, tx, x.table, changes); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `REPLACE INTO offsets VALUES (?, ?, ?)`, x.table, at.Epoch, at.Offsets.String())
		return err
	})
}

func (x *index) empty(ctx context.Context) error {
	x.due.Store(nil)
	return x.file.write(ctx, func(tx *sql.Tx) error {
		const drop = `DROP TABLE {table}; DROP TABLE {table}_terms; DELETE FROM offsets WHERE name = '{table}';`
		_, err := tx.ExecContext(ctx, forTable(x.table, drop+schema))
		return err
	})
}

func (x *index) cursor(ctx context.Context, tx *sql.Tx) (at eventstore.Cursor, err error) {
	var offsets string
	err = tx.QueryRowContext(ctx, `SELECT epoch, offsets FROM offsets WHERE name = ?`, x.table).Scan(&at.Epoch, &offsets)
	if err == nil || errors.Is(err, sql.ErrNoRows) {
		at.Offsets, err = eventstore.ParseOffsets(offsets)
	}
	return at, err
}

func (x *index) stored(ctx context.Context) (at eventstore.Cursor, err error) {
	err = x.file.read(ctx, func(tx *sql.Tx) error {
		at, err = x.cursor(ctx, tx)
		return err
	})
	return at, err
}
