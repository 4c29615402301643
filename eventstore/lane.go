package eventstore

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/retry"
)

// offsetPause is the least time between two writes of a lane's offset. Without it they would be half of
// all that a busy consumer writes. It costs a few more repeated events after a crash.
const offsetPause = 200 * time.Millisecond

// A lane is one partition of one generation. Each is consumed by itself.
type lane struct{ generation, partition int }

func (c *Consumer) consume(ctx context.Context, l lane) {
	defer c.leave(l)
	_ = retry.Forever(ctx, func(progressed func()) error {
		applied := make(chan Event, 1) // the last event whose rows are stored, and whose offset is not yet
		both, running := errgroup.WithContext(ctx)
		both.Go(func() error {
			defer close(applied)
			return c.follow(running, l, func(events []Event) error { return c.apply(running, l, events, applied) })
		})
		both.Go(func() error { return c.storeOffsets(running, l, applied, progressed) })
		err := both.Wait()
		if ctx.Err() == nil {
			if c.noteFailure(l, err); !passing(err) {
				slog.Error("a consumer is stuck", "consumer", c.name, "partition", l.partition, "error", err)
			}
		}
		return err
	})
}

// follow delivers a lane's events from its stored offset on.
func (c *Consumer) follow(ctx context.Context, l lane, receive func([]Event) error) error {
	from, err := c.stored(ctx, l.generation)
	if err != nil {
		return err
	}
	from.Only = []int{l.partition}
	c.caches.jump(l, from.Offsets[l.partition])
	return c.source.Follow(ctx, from, receive)
}

// apply handles events and stores their rows. If one fails, those before it still count.
func (c *Consumer) apply(ctx context.Context, l lane, events []Event, applied chan Event) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*storeTimeout) // A stop lets the batch finish.
	defer cancel()
	b := c.newBatch(l.generation)
	defer func() { b.endSpans(err) }()
	for i, e := range events {
		if err := c.handle(ctx, b, e); err != nil {
			if i > 0 {
				// Again, in a batch that the failed handler has not written to.
				err = errors.Join(err, c.apply(ctx, l, events[:i], applied))
			}
			return err
		}
	}
	if err := b.flush(ctx, c.store); err != nil {
		return err
	}
	last := events[len(events)-1]
	c.caches.pass(b, last)
	c.progress.note(l.generation, l.partition, last.Offset)
	select {
	case earlier := <-applied:
		if earlier.Offset > last.Offset { // This batch was a repeat.
			last = earlier
		}
	default:
	}
	applied <- last
	return nil
}

func (c *Consumer) handle(ctx context.Context, b *Batch, e Event) error {
	if len(c.handlers[e.Type]) == 0 || b.orders.skips(b.generation, e.ID) {
		return nil
	}
	b.Event = e
	ctx = b.startSpan(ctx, c.name, c.source.Name())
	for _, handle := range c.handlers[e.Type] {
		if err := handle(ctx, b); err != nil {
			return &eventError{e, err}
		}
	}
	return nil
}

// storeOffsets outlasts ctx for the sake of the last one.
func (c *Consumer) storeOffsets(ctx context.Context, l lane, applied <-chan Event, progressed func()) error {
	for last := range applied {
		if err := c.storeOffset(context.WithoutCancel(ctx), l.generation, last); err != nil {
			return err
		}
		c.failures.Delete(l)
		progressed()
		retry.Pause(ctx, offsetPause)
	}
	return nil
}
