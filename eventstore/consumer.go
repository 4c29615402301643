package eventstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/chirper/chirper/internal/retry"
)

// A Consumer keeps tables up to date with a log. It applies a batch of events and then stores its
// offset, so a crash between the two repeats the batch. That is harmless: each row's version is the
// offset of the event that wrote it, and a write never replaces a newer version. For the same reason
// two processes may run one consumer at once.
type Consumer struct {
	// Generation keeps one build of the tables and offsets apart from the next. Raise it to start
	// again from the first event, while processes on the old one still serve. Set it before any use.
	Generation int

	name     string
	store    Store
	source   Source
	handlers map[string][]func(context.Context, *Batch) error
	tables   []string
	progress progress
	failures sync.Map // partition to error
}

// NewConsumer returns a consumer that keeps its offsets and tables in store, under a name that must
// not change. Give it tables with [NewTable] and handlers with [On], then [Consumer.Run] it.
func NewConsumer(store Store, name string, source Source) *Consumer {
	return &Consumer{name: name, store: store, source: source, handlers: map[string][]func(context.Context, *Batch) error{}}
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

// Drop deletes the rows of an old generation.
func (c *Consumer) Drop(ctx context.Context, generation int) (err error) {
	for _, name := range c.tables {
		err = errors.Join(err, c.store.Drop(ctx, TableID{name, generation}))
	}
	return err
}

// Run consumes until ctx ends, through any failure of the source or the store. It works on the
// partitions that owns accepts, or on all if that is nil. Each partition has its own stream, so an
// event that keeps failing holds up only its own.
func (c *Consumer) Run(ctx context.Context, owns func(partition int) bool) {
	var heads Cursor
	_ = retry.Forever(ctx, func(func()) (err error) {
		if err = c.CreateTables(ctx); err == nil {
			heads, err = c.source.Heads(ctx)
		}
		return err
	})
	var partitions sync.WaitGroup
	for partition := range heads.Offsets {
		if owns == nil || owns(partition) {
			partitions.Go(func() { c.consume(ctx, partition) })
		}
	}
	partitions.Wait()
}

func (c *Consumer) consume(ctx context.Context, partition int) {
	defer c.failures.Delete(partition)
	_ = retry.Forever(ctx, func(progressed func()) error {
		from, err := c.Stored(ctx)
		if err != nil {
			return err
		}
		from.Only = []int{partition}
		err = c.source.Follow(ctx, from, func(events []Event) error {
			// A stop lets the batch finish, so that its offset is stored.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*storeTimeout)
			defer cancel()
			if err := c.apply(ctx, events); err != nil {
				c.failures.Store(partition, err)
				return err
			}
			c.failures.Delete(partition)
			progressed()
			return nil
		})
		if ctx.Err() == nil && !errors.Is(err, ErrUnavailable) && !errors.Is(err, ErrOutcomeUnknown) {
			c.failures.Store(partition, err)
			slog.Error("a consumer is stuck", "consumer", c.name, "partition", partition, "error", err)
		}
		return err
	})
}

// apply handles events of one partition. If one fails, those before it still count.
func (c *Consumer) apply(ctx context.Context, events []Event) error {
	b := newBatch()
	for i, e := range events {
		if err := c.handle(ctx, b, e); err != nil {
			if i > 0 {
				// Again, in a batch that the failed handler has not written to.
				err = errors.Join(err, c.apply(ctx, events[:i]))
			}
			return err
		}
	}
	if err := b.flush(ctx, c.store); err != nil {
		return err
	}
	return c.storeOffset(ctx, events[len(events)-1])
}

func (c *Consumer) handle(ctx context.Context, b *Batch, e Event) error {
	b.Event = e
	for _, handle := range c.handlers[e.Type] {
		if err := handle(ctx, b); err != nil {
			return fmt.Errorf("%s at offset %d:%d: %w", e.Type, e.Partition, e.Offset, err)
		}
	}
	return nil
}
