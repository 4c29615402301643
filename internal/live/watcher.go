package live

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/chirper/chirper/eventstore"
)

// maxQueued bounds what a slow socket costs. Beyond it the socket is closed, since waiting would hold
// up all the others, and leaving events out would hide the loss.
const maxQueued = 4096

var errTooSlow = errors.New("the client is too far behind")

// A Watcher is one socket's queue of events. One goroutine uses it.
type Watcher struct {
	// Ready has a value when there may be something to Take.
	Ready chan struct{}

	watching map[*Tail][]string

	mu       sync.Mutex
	queue    []*eventstore.Event
	overflow bool
}

// NewWatcher returns a watcher of nothing. It must be closed.
func NewWatcher() *Watcher {
	return &Watcher{Ready: make(chan struct{}, 1), watching: map[*Tail][]string{}}
}

// Watch sets the users whose events in one log are wanted.
func (w *Watcher) Watch(t *Tail, users ...string) {
	t.move(w, w.watching[t], users)
	w.watching[t] = slices.Clone(users)
}

// AwaitTables comes between watching users and reading their rows. Their events that the tables may lack go
// to the front of the queue, so the same event can be taken twice.
func (w *Watcher) AwaitTables(ctx context.Context, t *Tail, users ...string) error {
	unsettled, err := t.AwaitTables(ctx)
	unsettled = slices.DeleteFunc(unsettled, func(e *eventstore.Event) bool { return !slices.Contains(users, userOf(e)) })
	if len(unsettled) > 0 {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.queue = append(unsettled, w.queue...)
		w.wake()
	}
	return err
}

// Close stops all watching.
func (w *Watcher) Close() {
	for t := range w.watching {
		w.Watch(t)
	}
}

// Take returns the events that have come. They are shared with other watchers.
func (w *Watcher) Take() ([]*eventstore.Event, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.overflow {
		return nil, errTooSlow
	}
	events := w.queue
	w.queue = nil
	return events, nil
}

// Each handles events until ctx ends or something fails.
func (w *Watcher) Each(ctx context.Context, handle func(*eventstore.Event) error) error {
	for {
		select {
		case <-w.Ready:
		case <-ctx.Done():
			return ctx.Err()
		}
		events, err := w.Take()
		for i := 0; i < len(events) && err == nil; i++ {
			err = handle(events[i])
		}
		if err != nil {
			return err
		}
	}
}

func (w *Watcher) offer(e *eventstore.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.overflow = w.overflow || len(w.queue) >= maxQueued; !w.overflow {
		w.queue = append(w.queue, e)
	}
	w.wake()
}

func (w *Watcher) wake() {
	select {
	case w.Ready <- struct{}{}:
	default:
	}
}

// As returns an event's payload if it is a P.
func As[P eventstore.Payload](e *eventstore.Event) (payload P, ok bool) {
	ok = e.Type == payload.EventType() && json.Unmarshal(e.Data, &payload) == nil
	return payload, ok
}
