package eventstore

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/chirper/chirper/eventstore/internal/control"
)

// A Consumer hands a log's events to handlers, and then stores its offset. A crash between the two
// repeats those events. It is a projection or a reactor.
type Consumer struct {
	name, kind string
	store      Store
	source     Source
	events     Source // the source, through the subscription that this process has to it
	handlers   map[string][]func(context.Context, *Batch) error
	schema     control.Schema
	linger     time.Duration
	replays    bool // when its source has lost history

	control      control.Log[Failure]
	feed         feed
	trustedUntil atomic.Pointer[time.Time]            // when to read the control log again before a query
	received     atomic.Pointer[func() map[int]int64] // the heads of the subscription
	reached      atomic.Bool                          // some subscription has started
	origins      *lru.Cache[rowID, origin]            // of the rows that were written last
	conflicts    sync.Map                             // the origins of rows that a second partition has tried to write
	failures     sync.Map                             // of each place that is held up, its Failure
	verifying    atomic.Pointer[Verification]
	lastError    atomic.Pointer[Failure]
	warned       atomic.Int64 // the last generation whose lost history is in the process's log, plus one
}

// NewProjection returns a consumer that folds a log into tables. Give it tables with [NewTable] and
// handlers with [On], then [Consumer.Run] it. Its offsets are kept under the name, which must not change.
//
// Its handlers must be pure: they write rows, from the event alone. They are run again after a crash, by
// a rebuild, by [Consumer.Verify] and by other instances. That is harmless, since a row's version is its
// event's offset, and a write never replaces a newer version. If its log is restored or replaced, it
// rebuilds itself.
func NewProjection(store Store, name string, source Source) *Consumer {
	return newConsumer(store, name, source, "projection")
}

// NewReactor returns a consumer whose handlers have side effects, such as a command sent with [Tell]. It
// has no tables. Only a partition's owner runs its handlers, and [Consumer.Verify] never does. An event
// still comes again after a crash or a change of owner, so make each effect idempotent.
func NewReactor(store Store, name string, source Source) *Consumer {
	return newConsumer(store, name, source, "reactor")
}

func newConsumer(store Store, name string, source Source, kind string) *Consumer {
	c := &Consumer{name: name, kind: kind, store: store, source: source, handlers: map[string][]func(context.Context, *Batch) error{}}
	c.events, c.control.Store, c.control.Consumer = subscribed{source, c}, storeAdapter{store}, name
	c.feed.at, c.replays = map[place]int64{}, kind == "projection"
	c.origins, _ = lru.New[rowID, origin](1024) // It fails only on a size below 1.
	return c
}

// On adds a handler for one type of event. Events of types that have none are passed over. If a handler
// fails or panics, its partition stops at that event and tries it again, until it works or is skipped.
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

// Tell is [Execute] for a reactor's handler. It does not wait for the answer, so that many commands
// share a commit, but the reactor's offset does not move until the command is durable. Give the
// command an ID that comes from the event, and a repeated delivery repeats nothing.
func Tell[S, A any](ctx context.Context, b *Batch, es *Entities[S], cmd Command, decide Decision[S, A]) error {
	if b.consumer.kind == "projection" {
		return errors.New("a projection must be pure: send commands from a reactor")
	}
	req, err := newRequest(ctx, es, cmd, decide)
	if err != nil || !b.owner {
		return err
	}
	writer, cause := es.writers[es.partitionOf(cmd.Key)], b.Event
	if err := writer.Tell(ctx, req); err != nil { // A full queue slows the reactor down; nothing is dropped.
		return err
	}
	b.commands = append(b.commands, func() error { return blame(cause, writer.Await(ctx, req).Err) })
	return nil
}

// Linger makes the consumer wait for d after a small batch, so that a trickle of events shares commits.
func (c *Consumer) Linger(d time.Duration) *Consumer {
	c.linger = d
	return c
}

// Name returns the consumer's name.
func (c *Consumer) Name() string { return c.name }

// Source returns the log that the consumer reads.
func (c *Consumer) Source() Source { return c.source }

// Intercept puts something between the consumer and its events, such as a fault. Call it before Run.
func (c *Consumer) Intercept(wrap func(Source) Source) {
	c.events = wrap(c.events)
	c.source = c.events
}
