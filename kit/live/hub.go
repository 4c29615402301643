// Package live takes a projection's changes to open sockets.
//
// A socket subscribes to topics, reads the tables, and then sends what it is given. The change feed speaks
// only after the rows can be read, so the socket misses nothing, though it may get a change twice. After
// a gap it reads the tables again.
package live

import (
	"slices"
	"sync"

	"github.com/chirper/chirper/eventstore"
)

// A Hub hands messages to the subscribers of their topics, and never waits for one. Its zero value is ready for use.
type Hub[M any] struct {
	mu     sync.Mutex
	topics map[string]*topic[M]
	serial int // of the latest subscriber
}

// A topic keeps a sorted list and not a set, which would take thrice the memory for each subscriber.
type topic[M any] struct {
	name        string
	subscribers []*Subscriber[M] // by serial
	sweep       *sweep[M]        // is not nil while PublishLatest is serving a crowd
}

func (t *topic[M]) find(s *Subscriber[M]) (i int, found bool) {
	return slices.BinarySearchFunc(t.subscribers, s.serial, func(s *Subscriber[M], serial int) int { return s.serial - serial })
}

func (t *topic[M]) has(s *Subscriber[M]) bool {
	_, found := t.find(s)
	return found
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
				t.sendGap()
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

// PublishGap gives a topic's subscribers a gap. It is for a change that is easier to read afresh than to describe.
func (h *Hub[M]) PublishGap(name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t := h.topics[name]; t != nil {
		t.sendGap()
	}
}

func (t *topic[M]) sendGap() {
	for _, s := range t.subscribers {
		s.gap = true
		s.wake()
	}
}

func (t *topic[M]) send(message M) {
	for _, s := range t.subscribers {
		s.offer(message)
	}
}
