package eventstore

import (
	"context"
	"encoding/json"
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
