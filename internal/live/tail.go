// Package live brings events to open sockets as they happen.
//
// A socket starts from tables and goes on with events, and must miss nothing in between. So it first
// watches, then lets the tables settle, and only then reads them. Every event is then in the tables
// or on its way to the socket.
package live

import (
	"context"
	"strings"
	"sync"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/retry"
)

// A Tail follows a consumer's log on behalf of one instance's sockets. Unlike the consumer it reads
// all partitions, and it stores nothing.
type Tail struct {
	consumer *eventstore.Consumer
	started  chan struct{}

	mu       sync.Mutex
	at       eventstore.Cursor
	watchers map[string]map[*Watcher]bool // by the user whose events they want
}

// NewTail returns a tail for sockets that start from the consumer's tables.
func NewTail(consumer *eventstore.Consumer) *Tail {
	return &Tail{consumer: consumer, started: make(chan struct{}), watchers: map[string]map[*Watcher]bool{}}
}

// Run follows the log, from where the tables are, until ctx ends.
func (t *Tail) Run(ctx context.Context) {
	_ = retry.Forever(ctx, func(func()) (err error) {
		t.at, err = t.consumer.Stored(ctx)
		return err
	})
	close(t.started)
	_ = retry.Forever(ctx, func(progressed func()) error {
		return t.consumer.Source().Follow(ctx, t.position(), func(events []eventstore.Event) error {
			t.publish(events)
			progressed()
			return nil
		})
	})
}

// Settle waits until the tables hold every event that the tail has passed on.
func (t *Tail) Settle(ctx context.Context) error {
	select {
	case <-t.started:
		return t.consumer.Await(ctx, t.position().Offsets)
	case <-ctx.Done():
		return ctx.Err()
	}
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
		if watchers := t.watchers[UserOf(e)]; len(watchers) > 0 {
			for w := range watchers {
				w.offer(&e)
			}
		}
	}
	t.at.Advance(events)
}

// UserOf returns the user whom an event is about. In every log, keys start with one.
func UserOf(e eventstore.Event) string {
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
