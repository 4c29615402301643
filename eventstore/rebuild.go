package eventstore

import (
	"context"
	"errors"
	"log/slog"
	"time"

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

// Idempotent declares that a reactor's effects don't happen twice however often it gets an event, as with
// commands whose ids come from their events. So when its log is restored or replaced, it starts again from
// the first event. Any other reactor then stops as "failing" until an operator decides to rebuild it.
func (c *Consumer) Idempotent() *Consumer {
	c.replays = true
	return c
}

// rebuildAfter starts a rebuild if err shows that a generation comes from events which the source has lost.
// It reports whether that generation is being replaced.
func (c *Consumer) rebuildAfter(ctx context.Context, err error, generation int) bool {
	if !c.replays || !LostHistory(err) {
		return false
	}
	rebuild := func(s controlState) (controlCommand, bool) {
		return controlCommand{Kind: "rebuild", Generation: s.Newest + 1, Schema: &c.schema, Cause: err.Error()}, !s.IsLost(generation)
	}
	if !c.control.Known().IsLost(generation) && c.warned.Swap(int64(generation+1)) != int64(generation+1) {
		slog.Warn("a log has lost events that a consumer had read, so that starts again from the first event", "consumer", c.name, "cause", err)
	}
	return c.control.Append(ctx, rebuild) == nil
}

// read runs a query on the generation that serves, and again if that has changed meanwhile.
func (c *Consumer) read(ctx context.Context, query func(generation int) error) error {
	for queried := -1; ; {
		if until := c.trustedUntil.Load(); until == nil || time.Now().After(*until) {
			if _, err := c.refresh(ctx); err != nil {
				return err
			}
		}
		generation := c.feed.generation()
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
	for err == nil && c.feed.generation() < state.Serving {
		var built Cursor
		if built, err = c.stored(ctx, state.Serving); err == nil {
			c.feed.skipTo(state.Serving, built.Offsets)
			if !c.feed.serve(state.Serving, state.IsLost(c.feed.generation()) || time.Since(asked) > time.Second) {
				retry.Pause(ctx, awaitPoll)
			}
		}
	}
	if err == nil {
		c.trustedUntil.Store(new(asked.Add(trustFor)))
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
		if now.IsLost(now.Serving) || goal.within(heads) != nil {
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

// meetSource waits for the source's heads. A new generation may come from a new log, with other partitions.
func (c *Consumer) meetSource(ctx context.Context) (heads Cursor) {
	c.origins.Purge()
	c.conflicts.Clear()
	_ = retry.Forever(ctx, func(func()) (err error) {
		heads, err = c.source.Heads(ctx)
		return err
	})
	return heads
}
