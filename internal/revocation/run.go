package revocation

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/machine"
	"github.com/chirper/chirper/internal/retry"
)

const tidyInterval = time.Hour

// Run keeps the copy current until ctx ends, and then frees its file. It calls caughtUp each time that it has
// reached the end of the log on a new connection, and pause each time that it can't read the log.
func (c *Copy) Run(ctx context.Context, log eventstore.Source, caughtUp, pause func()) {
	var tidying sync.WaitGroup
	tidying.Go(func() { c.tidy(ctx) })
	for warned := ""; ctx.Err() == nil; pause() {
		err := c.follow(ctx, log, caughtUp)
		if ctx.Err() == nil && !errors.Is(err, eventstore.ErrUnavailable) && err.Error() != warned {
			warned = err.Error()
			slog.Warn("can't read the revocations", "error", err)
		}
	}
	if tidying.Wait(); c.file != nil {
		_ = c.file.lock.Unlock() // The end of the process would, too.
	}
}

// follow lasts for one connection. A restore ends every connection, so it is enough to learn at the start
// of each that no account is missing.
func (c *Copy) follow(ctx context.Context, log eventstore.Source, caughtUp func()) error {
	asked := machine.Now()
	heads, err := log.Heads(ctx)
	if err != nil {
		return err
	}
	c.setFollowing(true)
	defer c.setFollowing(false)
	err = read(ctx, log, c.cursor(), heads, asked, func(next *list) {
		if c.extend(next); !next.AsOf.IsZero() {
			caughtUp()
		}
	})
	if !eventstore.LostHistory(err) {
		return err
	}

	slog.Warn("the friend service's log has been restored or replaced: reading its accounts again")
	fresh := newList() // The old accounts serve until this has them all.
	return read(ctx, log, eventstore.Cursor{}, heads, asked, func(next *list) {
		if fresh == nil {
			c.extend(next)
		} else if fresh.extend(next); !fresh.AsOf.IsZero() {
			c.rewrite(func(l *list) bool { l.endAll(fresh); l.replaceAccounts(fresh); return true })
			fresh = nil
			caughtUp()
		}
	})
}

// read delivers the log in stretches. The one that reaches heads has the time at which those were asked for.
func read(ctx context.Context, log eventstore.Source, from, heads eventstore.Cursor, asked time.Time, deliver func(*list)) error {
	receive := func(events []eventstore.Event) error {
		next, err := listOf(from, events)
		if err != nil {
			return err
		}
		if from = next.Cursor; from.Covers(heads) {
			next.AsOf, asked = asked, time.Time{}
		}
		deliver(next)
		return nil
	}
	if isAt(from, heads) {
		_ = receive(nil) // No events can't be malformed.
	}
	return log.Follow(ctx, from, receive)
}

// isAt reports whether a cursor is at the end of this very history.
func isAt(cursor, heads eventstore.Cursor) bool {
	for partition, id := range heads.Last {
		if cursor.Last[partition] != id {
			return false
		}
	}
	return cursor.Covers(heads) && heads.Covers(cursor) && (cursor.Epoch == "" || cursor.Epoch == heads.Epoch)
}

// tidy forgets what has expired, which also shortens the file to one line. A file that lacks a line is
// written again as soon as the disk allows.
func (c *Copy) tidy(ctx context.Context) {
	for last := time.Now(); retry.Pause(ctx, time.Second); {
		c.writing.Lock()
		broken := c.file != nil && !c.file.whole
		c.writing.Unlock()
		if broken || time.Since(last) >= tidyInterval {
			c.rewrite(func(l *list) bool { l.dropExpired(); return true })
			last = time.Now()
		}
	}
}
