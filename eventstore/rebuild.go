package eventstore

import (
	"context"
	"errors"
	"time"

	"github.com/chirper/chirper/internal/retry"
)

// A reader trusts what it knows of the generations for a shorter time than an old one is kept. So even a
// process that was frozen through a whole rebuild never answers from dropped rows.
const (
	trustFor = 3 * pollInterval
	keepFor  = trustFor + 2*time.Second
)

func (c *Consumer) serving(ctx context.Context) (int, error) {
	if generation, trusted := c.progress.serving(); trusted {
		return generation, nil
	}
	o, err := c.refresh(ctx)
	return o.serving, err
}

// pollOrders looks more often during a rebuild, because nobody writes the old generation once it has ended.
func (c *Consumer) pollOrders(ctx context.Context) {
	for ctx.Err() == nil {
		changed, wait := c.control.changed.Next(), pollInterval
		try, cancel := context.WithTimeout(ctx, storeTimeout)
		if o, _ := c.refresh(try); o.rebuilding() { // If the store is away, the lanes report it.
			wait /= 10
		}
		cancel()
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

// refresh reads the orders, and moves this process's readers to the generation that they name. It gives
// that one a second to have all that they have seen in the old one, so that no read goes back in time.
func (c *Consumer) refresh(ctx context.Context) (orders, error) {
	asked := time.Now()
	o, err := c.readOrders(ctx)
	if generation, _ := c.progress.serving(); err == nil && generation < o.serving {
		var built Cursor
		for built, err = c.stored(ctx, o.serving); err == nil; built, err = c.stored(ctx, o.serving) {
			if c.progress.moveTo(o.serving, built.Offsets, time.Since(asked) > time.Second) {
				break
			}
			retry.Pause(ctx, awaitPoll)
		}
	}
	if err == nil {
		c.progress.trust(asked.Add(trustFor))
	}
	return o, err
}

// insist takes one of a rebuild's last steps. Any number of processes may do so at once.
func (c *Consumer) insist(ctx context.Context, now orders, step func(context.Context, orders) error) {
	_ = retry.Forever(ctx, func(func()) error {
		err := step(ctx, now)
		if err != nil && ctx.Err() == nil {
			c.lastError.Store(&Failure{Generation: now.newest, Error: "end the rebuild: " + err.Error(), Time: time.Now().UTC()})
		}
		return err
	})
}

func (c *Consumer) finishRebuild(ctx context.Context, now orders) error {
	if err := c.awaitBuilt(ctx, now); err != nil {
		return err
	}
	return c.give(ctx, order{Kind: "built", Generation: now.newest}, func(o orders) bool { return o.serving < now.newest })
}

func (c *Consumer) dropOldest(ctx context.Context, now orders) error {
	if !retry.Pause(ctx, keepFor) {
		return ctx.Err()
	}
	for _, name := range c.tables {
		if err := c.store.Drop(ctx, TableID{name, now.oldest}); err != nil {
			return err
		}
	}
	return c.give(ctx, order{Kind: "dropped", Generation: now.oldest}, func(o orders) bool { return o.oldest == now.oldest })
}

// awaitBuilt waits until the new generation is where the old one was a moment ago.
func (c *Consumer) awaitBuilt(ctx context.Context, o orders) error {
	for {
		goal, storeErr := c.stored(ctx, o.serving)
		heads, sourceErr := c.heads(ctx)
		if goal.within(heads) != nil {
			goal = heads // The old one was built from a log that is gone.
		}
		retry.Pause(ctx, pollInterval/4)
		built, err := c.stored(ctx, o.newest)
		if err := errors.Join(storeErr, sourceErr, err); err != nil || built.Covers(goal) {
			return err
		}
	}
}
