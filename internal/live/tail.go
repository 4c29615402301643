// Package live brings events to open sockets as they happen.
//
// A socket starts from tables and goes on with events, and must miss nothing in between. So it first
// watches, then lets the tables settle, and only then reads them. Every event is then in the tables
// or on its way to the socket. If the tables are stuck, the socket gets what they lack as events.
package live

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/retry"
)

const (
	settleTimeout = time.Second
	maxRecent     = 1024
)

// A Tail follows a consumer's log on behalf of one instance's sockets. Unlike the consumer it reads
// all partitions, and it stores nothing.
type Tail struct {
	consumer *eventstore.Consumer
	started  chan struct{}

	mu       sync.Mutex
	at       eventstore.Cursor
	recent   []*eventstore.Event
	watchers map[string]map[*Watcher]bool // by the user whose events they want
}

// NewTail returns a tail for sockets that start from the consumer's tables.
func NewTail(consumer *eventstore.Consumer) *Tail {
	return &Tail{consumer: consumer, started: make(chan struct{}), watchers: map[string]map[*Watcher]bool{}}
}

// Run follows the log, from where the tables are, until ctx ends.
func (t *Tail) Run(ctx context.Context) {
	_ = retry.Forever(ctx, func(func()) error { return t.startAtTables(ctx) })
	close(t.started)
	_ = retry.Forever(ctx, func(progressed func()) error {
		err := t.consumer.Source().Follow(ctx, t.position(), func(events []eventstore.Event) error {
			t.publish(events)
			progressed()
			return nil
		})
		if errors.Is(err, eventstore.ErrEpochMismatch) || errors.Is(err, eventstore.ErrOffsetAhead) {
			_ = t.startAtTables(ctx) // The log was replaced, and a rebuild brings the tables to the new one.
		}
		return err
	})
}

func (t *Tail) startAtTables(ctx context.Context) error {
	stored, err := t.consumer.Stored(ctx)
	if err == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.at, t.recent = stored, nil
	}
	return err
}

// AwaitTables waits until the tables hold every event that the tail has passed on. That may need a service
// that is down, so it gives up after a second, and returns the recent events that the tables may lack.
func (t *Tail) AwaitTables(ctx context.Context) (unsettled []*eventstore.Event, err error) {
	select {
	case <-t.started:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	wait, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	if t.consumer.Await(wait, t.position().Offsets) == nil {
		return nil, nil
	}
	stored, err := t.consumer.Stored(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.recent), func(e *eventstore.Event) bool { return e.Offset <= stored.Offsets[e.Partition] }), err
}

func (t *Tail) position() eventstore.Cursor {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.at
}

func (t *Tail) publish(events []eventstore.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range events {
		for w := range t.watchers[userOf(&e)] {
			w.offer(&e)
		}
		t.recent = append(t.recent, &e)
	}
	t.recent = t.recent[max(0, len(t.recent)-maxRecent):]
	t.at.Advance(events)
}

// userOf returns the user whom an event is about. In every log, keys start with one.
func userOf(e *eventstore.Event) string {
	user, _, _ := strings.Cut(e.Key, "/")
	return user
}

func (t *Tail) move(w *Watcher, from, to []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, user := range from {
		if delete(t.watchers[user], w); len(t.watchers[user]) == 0 {
			delete(t.watchers, user)
		}
	}
	for _, user := range to {
		if t.watchers[user] == nil {
			t.watchers[user] = map[*Watcher]bool{}
		}
		t.watchers[user][w] = true
	}
}
