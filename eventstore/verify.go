package eventstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/retry"
)

const (
	// stalledAfter is how long Verify waits for a consumer that makes no progress.
	stalledAfter = 20 * time.Second

	// walkTries covers the 20 s or so in which Cassandra has not noticed that a node is gone. Until then
	// a read of a whole table times out after 10 s, because it is never sent to a spare replica.
	walkTries = 6

	maxProblems = 10
)

// A Verdict is the outcome of [Consumer.Verify].
type Verdict struct {
	Name     string   `json:"name"`
	OK       bool     `json:"ok"`
	Rows     int      `json:"rows"`
	Problems []string `json:"problems,omitempty"` // the first few
}

// Verify waits until the consumer has caught up, runs its handlers over the whole log in memory, and
// compares the result with its tables. Events may keep coming meanwhile. A reactor need only catch up.
func (c *Consumer) Verify(ctx context.Context) Verdict {
	rows, wrong, erased, err := c.compare(ctx)
	if err == nil && erased && len(wrong) > 0 { // An event may have been redacted after its row was read.
		before := wrong
		rows, wrong, _, err = c.compare(ctx)
		maps.DeleteFunc(wrong, func(id rowID, _ string) bool { return before[id] == "" })
	}
	var problems []string
	for id, what := range wrong {
		problems = append(problems, fmt.Sprintf("row %q %q of table %s %s", id.key, id.sort, id.table, what))
	}
	if err != nil {
		problems = []string{err.Error()}
	}
	slices.Sort(problems)
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("and %d more", more))
	}
	return Verdict{Name: c.name, OK: len(problems) == 0, Rows: rows, Problems: problems}
}

// compare holds each stored row against the event whose offset it bears. So a row may be newer than
// the offsets that the consumer had caught up to, but not older. It also reports whether it met a redacted event.
func (c *Consumer) compare(ctx context.Context) (rows int, wrong map[rowID]string, erased bool, err error) {
	var caughtUp Offsets
	var stored map[rowID]Row
	var b *Batch
	err = c.read(ctx, func(generation int) (err error) {
		if caughtUp, err = c.catchUp(ctx); err == nil {
			b = c.newBatch(generation, false)
			stored, err = c.allRows(ctx, generation)
		}
		return err
	})
	if err != nil || len(c.schema.Tables) == 0 {
		return 0, nil, false, err
	}
	wrong = map[rowID]string{}
	for id, row := range stored {
		wrong[id] = fmt.Sprintf("has version %d, which no event gave it", row.Version)
	}
	err = c.fold(ctx, b, func(e Event, id rowID, want Row) {
		erased = erased || e.Erased
		switch got := stored[id]; {
		case got.Version == want.Version && bytes.Equal(got.Value, want.Value):
			delete(wrong, id)
		case got.Version == want.Version:
			wrong[id] = fmt.Sprintf("is %.200q and should be %.200q", got.Value, want.Value)
		case got.Version < want.Version && e.Offset <= caughtUp[e.Partition]:
			wrong[id] = fmt.Sprintf("lacks the %s at offset %d:%d", e.Type, e.Partition, e.Offset)
		}
	})
	return len(stored), wrong, erased, err
}

// catchUp waits for any rebuild to end and for the consumer to reach the heads as they are now, which
// it returns.
func (c *Consumer) catchUp(ctx context.Context) (Offsets, error) {
	heads, err := c.heads(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.checkHistory(ctx); err != nil {
		return nil, err
	}
	var before Offsets
	for moved := time.Now(); retry.Pause(ctx, awaitPoll); {
		at, err := c.progress(ctx)
		stored := at.cursors[at.Newest]
		switch lag := stored.Offsets.lag(heads.Offsets); {
		case err != nil:
			return nil, err
		case lag == 0 && !at.Rebuilding() && at.Schema.Covers(&c.schema):
			return heads.Offsets, nil
		case at.Paused:
			return nil, fmt.Errorf("it is paused, %d events behind", lag)
		case !maps.Equal(stored.Offsets, before):
			before, moved = stored.Offsets, time.Now()
		case time.Since(moved) > stalledAfter:
			return nil, errors.Join(fmt.Errorf("it is %d events behind and not catching up", lag), at.stuck(heads))
		}
	}
	return nil, ctx.Err()
}

// checkHistory starts the rebuild that is due after a restore, if no worker has noticed yet.
func (c *Consumer) checkHistory(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stalledAfter)
	defer cancel()
	at, err := c.progress(ctx)
	if err == nil {
		err = at.cursors[at.Newest].Check(ctx, c.source)
	}
	if c.rebuildAfter(ctx, err, at.Newest) {
		return nil
	}
	return err
}

func (c *Consumer) heads(ctx context.Context) (Cursor, error) {
	ctx, cancel := context.WithTimeout(ctx, storage.Timeout)
	defer cancel()
	return c.source.Heads(ctx)
}

func (c *Consumer) allRows(ctx context.Context, generation int) (map[rowID]Row, error) {
	rows := map[rowID]Row{}
	for _, name := range c.schema.Tables {
		table := TableID{name, generation}
		keep := func(row Row) {
			if !strings.HasPrefix(row.Key, claimPrefix) {
				rows[rowID{name, row.Key, row.Sort}] = row
			}
		}
		err := c.store.Walk(ctx, table, keep)
		for tries := 1; errors.Is(err, ErrUnavailable) && tries < walkTries && retry.Pause(ctx, time.Second); tries++ {
			err = c.store.Walk(ctx, table, keep)
		}
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// fold runs the handlers over the log as it is now, and reports each row that an event writes.
func (c *Consumer) fold(ctx context.Context, b *Batch, wrote func(Event, rowID, Row)) error {
	heads, err := c.heads(ctx)
	at := Cursor{Epoch: heads.Epoch}
	if err != nil || at.Covers(heads) {
		return err
	}
	b.fold = true
	done, folded := errors.New("done"), Offsets{}
	err = c.source.Follow(ctx, at, func(events []Event) error {
		for _, e := range events {
			if e.Offset <= folded[e.Partition] {
				continue // The fold must not share a handler's weakness for repeats.
			}
			folded[e.Partition] = e.Offset
			if err := b.handle(ctx, e); err != nil {
				return err
			}
			for _, id := range b.written {
				wrote(e, id, b.rows[id].Row)
			}
		}
		if folded.lag(heads.Offsets) == 0 {
			return done
		}
		return nil
	})
	if errors.Is(err, done) {
		return nil
	}
	return err
}
