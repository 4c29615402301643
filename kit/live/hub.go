// Package live takes a projection's changes to open sockets.
//
// A socket subscribes to topics, reads the tables, and then sends what it is given. The change feed speaks
// only after the rows can be read, so the socket misses nothing, though it may get a change twice. After
// a gap it reads the tables again.
package live

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore"
)

const (
	crowd       = 100                   // From this many subscribers on, PublishLatest coalesces.
	timeForEach = 50 * time.Microsecond // It then leaves this long for each subscriber between two sends.
)

// A Hub hands messages to the subscribers of their topics, and never waits for one. Its zero value is ready for use.
type Hub[M any] struct {
	mu     sync.Mutex
	topics map[string]*topic[M]
}

type topic[M any] struct {
	subscribers map[*Subscriber[M]]bool
	latest      map[string]M // is not nil while PublishLatest holds messages back
}

// Listen has a projection's change feed call publish with each event. Its gaps reach every subscriber.
func (h *Hub[M]) Listen(projection *eventstore.Consumer, publish func(eventstore.Event)) {
	projection.Listen(func(change eventstore.Change) {
		for _, e := range change.Events {
			publish(e)
		}
		if change.Gap {
			h.mu.Lock()
			defer h.mu.Unlock()
			for _, t := range h.topics {
				for s := range t.subscribers {
					s.offer(nil, true)
				}
			}
		}
	})
}

// Publish gives a message to a topic's subscribers. They share it.
func (h *Hub[M]) Publish(name string, message M) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t := h.topics[name]; t != nil {
		t.send(message)
	}
}

// PublishLatest is Publish for a message that replaces earlier ones with the same key, as a count does.
// While a topic with very many subscribers is busy, it is sent only the latest of each key. It returns the
// message that will therefore never be sent, if there is one.
func (h *Hub[M]) PublishLatest(name, key string, message M) (replaced M, dropped bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t := h.topics[name]; t != nil && t.latest != nil {
		replaced, dropped = t.latest[key]
		t.latest[key] = message
	} else if t != nil {
		h.sendAndRest(t, message)
	}
	return replaced, dropped
}

func (h *Hub[M]) sendAndRest(t *topic[M], messages ...M) {
	if t.latest = nil; len(messages) > 0 {
		t.send(messages...)
	}
	if len(messages) > 0 && len(t.subscribers) >= crowd {
		t.latest = map[string]M{}
		time.AfterFunc(time.Duration(len(t.subscribers))*timeForEach, func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.sendAndRest(t, slices.Collect(maps.Values(t.latest))...)
		})
	}
}

func (t *topic[M]) send(messages ...M) {
	for s := range t.subscribers {
		s.offer(messages, false)
	}
}
