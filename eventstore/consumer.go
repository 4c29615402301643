package eventstore

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/chirper/chirper/internal/retry"
)

// A Consumer keeps tables up to date with a log. It applies a batch of events and then stores its
// offset, so a crash between the two repeats the batch. That is harmless: each row's version is the
// offset of the event that wrote it, and a write never replaces a newer version. For the same reason
// two processes may run one consumer at once.
type Consumer struct {
	name     string
	store    Store
	source   Source
	handlers map[string][]handler
	tables   []string

	control   control
	progress  progress
	caches    caches
	failures  sync.Map // of each lane that is held up, its Failure
	lastError atomic.Pointer[Failure]
}

type handler func(context.Context, *Batch) error

// NewConsumer returns a consumer that keeps its offsets and tables in store, under a name that must
// not change. Give it tables with [NewTable] and handlers with [On], then [Consumer.Run] it.
func NewConsumer(store Store, name string, source Source) *Consumer {
	return &Consumer{name: name, store: store, source: source, handlers: map[string][]handler{}, progress: progress{offsets: Offsets{}}}
}

// On adds a handler for one type of event. Events of types that have none are passed over.
func On[P Payload](c *Consumer, handle func(context.Context, *Batch, P) error) {
	var zero P
	c.handlers[zero.EventType()] = append(c.handlers[zero.EventType()], func(ctx context.Context, b *Batch) error {
		var payload P
		if err := json.Unmarshal(b.Event.Data, &payload); err != nil {
			return err
		}
		return handle(ctx, b, payload)
	})
}

// Name returns the consumer's name.
func (c *Consumer) Name() string { return c.name }

// Source returns the log that the consumer reads.
func (c *Consumer) Source() Source { return c.source }

// CreateTables makes the tables, so that they can be queried. Run does it too.
func (c *Consumer) CreateTables(ctx context.Context) error {
	return createTables(ctx, c.store, append([]string{offsetsTable}, c.tables...)...)
}

// Intercept puts something between the consumer and its source, such as a fault. Call it before Run.
func (c *Consumer) Intercept(wrap func(Source) Source) { c.source = wrap(c.source) }

// Run consumes until ctx ends, through any failure of the source or the store. It works on the
// partitions that owns accepts, or on all if that is nil. Each partition has its own stream, so an
// event that keeps failing holds up only its own.
func (c *Consumer) Run(ctx context.Context, owns func(partition int) bool) {
	var polling sync.WaitGroup
	defer polling.Wait()
	polling.Go(func() { c.pollOrders(ctx) })
	polling.Go(func() { c.checkCaches(ctx) })
	var heads Cursor
	_ = retry.Forever(ctx, func(func()) (err error) {
		if err = c.CreateTables(ctx); err == nil {
			_, err = c.refresh(ctx)
		}
		if err == nil {
			heads, err = c.source.Heads(ctx)
		}
		return err
	})
	owned := map[int]bool{}
	for partition := range heads.Offsets {
		owned[partition] = owns == nil || owns(partition)
	}
	for ctx.Err() == nil {
		c.obey(ctx, owned)
	}
}

// obey works by the present orders until there is a new one.
func (c *Consumer) obey(ctx context.Context, owned map[int]bool) {
	var work sync.WaitGroup
	defer work.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	changed, o := c.control.changed.Next(), c.control.current()
	for generation := o.serving; generation <= o.newest && !o.paused; generation++ {
		for partition, mine := range owned {
			if mine {
				work.Go(func() { c.consume(ctx, lane{generation, partition}) })
			} else if c.caches.tables != nil {
				work.Go(func() { c.shadow(ctx, lane{generation, partition}) })
			}
		}
	}
	if owned[0] && o.rebuilding() && !o.paused {
		work.Go(func() { c.insist(ctx, o, c.finishRebuild) })
	}
	if owned[0] && o.oldest < o.serving {
		work.Go(func() { c.insist(ctx, o, c.dropOldest) })
	}
	select {
	case <-changed:
	case <-ctx.Done():
	}
}

func (c *Consumer) consume(ctx context.Context, l lane) {
	defer c.leave(l)
	_ = retry.Forever(ctx, func(progressed func()) error {
		err := c.follow(ctx, l, func(events []Event) error {
			// A stop lets the batch finish, so that its offset is stored.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*storeTimeout)
			defer cancel()
			if err := c.apply(ctx, l.generation, events); err != nil {
				return err
			}
			c.failures.Delete(l)
			progressed()
			return nil
		})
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

// apply handles events of one partition. If one fails, those before it still count.
func (c *Consumer) apply(ctx context.Context, generation int, events []Event) (err error) {
	b := c.newBatch(generation)
	defer func() { b.endSpans(err) }()
	for i, e := range events {
		if err := c.handle(ctx, b, e); err != nil {
			if i > 0 {
				// Again, in a batch that the failed handler has not written to.
				err = errors.Join(err, c.apply(ctx, generation, events[:i]))
			}
			return err
		}
	}
	if err := b.flush(ctx, c.store); err != nil {
		return err
	}
	last := events[len(events)-1]
	c.caches.pass(b, last)
	c.progress.note(generation, last.Partition, last.Offset)
	return c.storeOffset(ctx, generation, last)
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
