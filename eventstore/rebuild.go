package eventstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore/internal/control"
	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/retry"
)

// A reader trusts what it knows of the generations for a shorter time than an old one is kept. So even a
// process that was frozen through a whole rebuild never answers from dropped rows.
const (
	trustFor = 3 * pollInterval
	keepFor  = trustFor + 2*time.Second
)

// Rebuild starts to fill a new generation of the tables from the first event, unless one is being
// filled. The old one serves until the new one has caught up, and is then dropped. A reactor has no
// tables, and gets every event again.
func (c *Consumer) Rebuild(ctx context.Context) error {
	now, err := c.control.Read(ctx)
	if err != nil {
		return err
	}
	return c.control.Append(ctx, func(s controlState) (controlCommand, bool) {
		return controlCommand{Kind: "rebuild", Generation: s.Newest + 1, Schema: &c.schema}, s.Newest == now.Serving
	})
}

// CreateTables makes the tables, so that they can be queried. Run does it too.
func (c *Consumer) CreateTables(ctx context.Context) error {
	err := c.store.CreateTable(ctx, storage.OffsetsTable)
	if err == nil && len(c.schema.Tables) > 0 {
		err = c.recordSchema(ctx)
	}
	for i := 0; i < len(c.schema.Tables) && err == nil; i++ {
		err = c.store.CreateTable(ctx, c.schema.Tables[i])
	}
	return err
}

// recordSchema gives the control log its first schema. If the consumer has run without recording one, it
// was at version 0, with those of its tables that exist.
func (c *Consumer) recordSchema(ctx context.Context) error {
	state, err := c.control.Read(ctx)
	if err != nil || state.Schema != nil {
		return err
	}
	schema := c.schema
	if stored, err := c.stored(ctx, state.Newest); err != nil {
		return err
	} else if len(stored.Offsets) > 0 {
		schema = control.Schema{Tables: slices.DeleteFunc(slices.Clone(schema.Tables), func(name string) bool {
			_, err := c.store.Get(ctx, TableID{Name: name}, []string{"any"}, []string{""})
			return err != nil
		})}
	}
	err = c.control.Append(ctx, func(s controlState) (controlCommand, bool) {
		return controlCommand{Kind: "schema", Schema: &schema}, s.Schema == nil
	})
	if errors.Is(err, ErrOutcomeUnknown) {
		return fmt.Errorf("%w: %w", ErrUnavailable, err) // It is safe to try again.
	}
	return err
}

// declareSchema starts a rebuild if the tables come from another version, or one of them is new. It also
// records a table that is gone, so that it counts as new if it comes back.
func (c *Consumer) declareSchema(ctx context.Context) error {
	if err := c.CreateTables(ctx); err != nil {
		return err
	}
	return c.control.Append(ctx, func(s controlState) (controlCommand, bool) {
		if !s.Schema.Covers(&c.schema) && len(c.schema.Tables) > 0 {
			return controlCommand{Kind: "rebuild", Generation: s.Newest + 1, Schema: &c.schema}, true
		}
		return controlCommand{Kind: "schema", Schema: &c.schema}, !c.schema.Covers(s.Schema)
	})
}

// writable returns the generations that this process may write. During a rolling upgrade every instance
// keeps the old one current, and only those with the right code fill the new one.
func (c *Consumer) writable(s controlState) (generations []int) {
	if s.Rebuilding() && !s.Paused {
		generations = append(generations, s.Serving)
	}
	if c.schema.Covers(s.Schema) && !s.Paused {
		generations = append(generations, s.Newest)
	}
	return generations
}

// read runs a query on the generation that serves, and again if that has changed meanwhile.
func (c *Consumer) read(ctx context.Context, query func(generation int) error) error {
	for queried := -1; ; {
		c.feed.mu.Lock()
		generation, trusted := c.feed.serving, time.Now().Before(c.feed.trustedUntil)
		c.feed.mu.Unlock()
		if !trusted {
			state, err := c.refresh(ctx)
			if generation = state.Serving; err != nil {
				return err
			}
		}
		if generation == queried {
			return nil
		}
		if err := query(generation); err != nil {
			return err
		}
		queried = generation
	}
}

// refresh reads the control log, and moves this process's readers to the generation that it names. It gives
// that one a second to have all that they have seen in the old one, so that no read goes back in time.
func (c *Consumer) refresh(ctx context.Context) (controlState, error) {
	asked := time.Now()
	state, err := c.control.Read(ctx)
	c.feed.mu.Lock()
	current := c.feed.serving >= state.Serving
	c.feed.mu.Unlock()
	for err == nil && !current {
		var built Cursor
		if built, err = c.stored(ctx, state.Serving); err == nil {
			c.feed.skipTo(state.Serving, built.Offsets)
			if current = c.feed.serve(state.Serving, time.Since(asked) > time.Second); !current {
				retry.Pause(ctx, awaitPoll)
			}
		}
	}
	if err == nil {
		c.feed.mu.Lock()
		defer c.feed.mu.Unlock()
		c.feed.trustedUntil = asked.Add(trustFor)
	}
	return state, err
}

// finishRebuild takes the next of a rebuild's last steps, if one is due. Many processes may do so at once.
func (c *Consumer) finishRebuild(ctx context.Context, now controlState) {
	_ = retry.Forever(ctx, func(func()) (err error) {
		if now.Oldest < now.Serving {
			err = c.dropOldest(ctx, now)
		} else if now.Rebuilding() && !now.Paused {
			err = c.awaitBuilt(ctx, now)
		}
		if err != nil && ctx.Err() == nil {
			c.lastError.Store(&Failure{Generation: now.Newest, Error: "end the rebuild: " + err.Error(), Time: time.Now().UTC()})
		}
		return err
	})
}

// awaitBuilt switches to the new generation once that is where the old one was a moment ago.
func (c *Consumer) awaitBuilt(ctx context.Context, now controlState) error {
	for done := false; !done; {
		goal, storeErr := c.stored(ctx, now.Serving)
		heads, sourceErr := c.heads(ctx)
		if goal.within(heads) != nil {
			goal = heads // The old one was built from a log that is gone.
		}
		retry.Pause(ctx, pollInterval/4)
		built, err := c.stored(ctx, now.Newest)
		if err := errors.Join(storeErr, sourceErr, err); err != nil {
			return err
		}
		done = built.Covers(goal)
	}
	return c.control.Append(ctx, func(s controlState) (controlCommand, bool) {
		return controlCommand{Kind: "built", Generation: now.Newest}, s.Rebuilding() && s.Newest == now.Newest
	})
}

func (c *Consumer) dropOldest(ctx context.Context, now controlState) error {
	if !retry.Pause(ctx, keepFor) {
		return ctx.Err()
	}
	for _, name := range c.schema.Tables {
		if err := c.store.Drop(ctx, TableID{name, now.Oldest}); err != nil {
			return err
		}
	}
	return c.control.Append(ctx, func(s controlState) (controlCommand, bool) {
		return controlCommand{Kind: "dropped", Generation: now.Oldest}, s.Oldest == now.Oldest
	})
}
