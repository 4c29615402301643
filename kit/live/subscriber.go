package live

import (
	"context"
	"slices"

	"github.com/chirper/chirper/kit/fair"
)

// maxQueued bounds what a slow socket costs. Beyond it the socket gets a gap in place of the messages.
const maxQueued = 4096

// watched bounds the memory that one client's subscriptions take in this process.
var watched = fair.NewPool(fair.Limits{What: "ids being watched", Size: 1_000_000, Reserve: 15_000_000})

// A Subscriber is one socket's queue of messages. One goroutine uses it.
type Subscriber[M any] struct {
	// Ready has a value when there may be something to Take.
	Ready chan struct{}

	hub     *Hub[M]
	serial  int
	release func() // its share of watched, if it has one
	topics  []*topic[M]
	queue   []M // The hub's lock guards this and gap.
	gap     bool
}

// Subscribe returns a subscriber to some topics. It must be closed.
func (h *Hub[M]) Subscribe(topics ...string) *Subscriber[M] {
	h.mu.Lock()
	h.serial++
	s := &Subscriber[M]{Ready: make(chan struct{}, 1), hub: h, serial: h.serial}
	h.mu.Unlock()
	s.Watch(topics...)
	return s
}

// WatchFairly is Watch for a list whose length the client decides. The topics count against the context's
// client, and it fails if that has too many.
func (s *Subscriber[M]) WatchFairly(ctx context.Context, topics ...string) error {
	s.releaseShare()
	release, err := watched.Take(ctx, len(topics))
	if err == nil {
		s.Watch(topics...)
		s.release = release
	}
	return err
}

func (s *Subscriber[M]) releaseShare() {
	if s.release != nil {
		s.release()
	}
}

// Watch replaces the subscriber's topics.
func (s *Subscriber[M]) Watch(topics ...string) {
	s.releaseShare()
	h := s.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.topics == nil {
		h.topics = map[string]*topic[M]{}
	}
	before := s.topics
	for _, t := range before {
		i, _ := t.find(s)
		t.subscribers = slices.Delete(t.subscribers, i, i+1)
	}
	s.topics = make([]*topic[M], 0, len(topics))
	for _, name := range topics {
		t := h.topics[name]
		if t == nil {
			t = &topic[M]{name: name}
			h.topics[name] = t
		}
		if i, found := t.find(s); !found {
			t.subscribers, s.topics = slices.Insert(t.subscribers, i, s), append(s.topics, t)
		}
	}
	for _, t := range before {
		if len(t.subscribers) == 0 {
			delete(h.topics, t.name)
		}
	}
}

// Topics returns what the subscriber watches.
func (s *Subscriber[M]) Topics() []string {
	names := make([]string, len(s.topics))
	for i, t := range s.topics {
		names[i] = t.name
	}
	return names
}

// Close leaves all topics.
func (s *Subscriber[M]) Close() { s.Watch() }

// Take returns the messages that have come, and whether any were missed.
func (s *Subscriber[M]) Take() (messages []M, gap bool) {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	messages, gap, s.queue, s.gap = s.queue, s.gap, nil, false
	return messages, gap
}

func (s *Subscriber[M]) offer(message M) {
	if s.queue = append(s.queue, message); len(s.queue) > maxQueued {
		s.queue, s.gap = nil, true
	}
	s.wake()
}

func (s *Subscriber[M]) wake() {
	select {
	case s.Ready <- struct{}{}:
	default:
	}
}
