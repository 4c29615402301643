package live

import "slices"

// maxQueued bounds what a slow socket costs. Beyond it the socket gets a gap in place of the messages.
const maxQueued = 4096

// A Subscriber is one socket's queue of messages. One goroutine uses it.
type Subscriber[M any] struct {
	// Ready has a value when there may be something to Take.
	Ready chan struct{}

	hub    *Hub[M]
	topics []string
	queue  []M // The hub's lock guards this and gap.
	gap    bool
}

// Subscribe returns a subscriber to some topics. It must be closed.
func (h *Hub[M]) Subscribe(topics ...string) *Subscriber[M] {
	s := &Subscriber[M]{Ready: make(chan struct{}, 1), hub: h}
	s.Watch(topics...)
	return s
}

// Watch replaces the subscriber's topics.
func (s *Subscriber[M]) Watch(topics ...string) {
	h := s.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.topics == nil {
		h.topics = map[string]*topic[M]{}
	}
	for _, name := range s.topics {
		delete(h.topics[name].subscribers, s)
	}
	for _, name := range topics {
		if h.topics[name] == nil {
			h.topics[name] = &topic[M]{subscribers: map[*Subscriber[M]]bool{}}
		}
		h.topics[name].subscribers[s] = true
	}
	for _, name := range s.topics {
		if t := h.topics[name]; t != nil && len(t.subscribers) == 0 {
			delete(h.topics, name)
		}
	}
	s.topics = slices.Clone(topics)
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
