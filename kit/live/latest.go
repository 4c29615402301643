package live

import (
	"maps"
	"slices"
	"time"
)

// Sending to 10,000 sockets takes all of a small machine for most of a second. So a crowd is served a
// group at a time: slowly while messages keep coming, and quickly once the last one has come.
const (
	crowd      = 100 // subscribers, and also the size of a group
	quickPause = 4 * time.Millisecond
	slowPause  = 40 * time.Millisecond
	quietAfter = 120 * time.Millisecond
)

// A sweep has the latest message of each key, numbered in the order in which they came.
type sweep[M any] struct {
	latest  map[string]numbered[M]
	count   int
	changed time.Time
}

type numbered[M any] struct {
	number  int
	message M
}

// PublishLatest is Publish for a message that replaces earlier ones with the same key, as a count does.
// A topic with 100 subscribers or more is coalesced: each gets the latest message of each key, and may
// miss those before it.
func (h *Hub[M]) PublishLatest(name, key string, message M) (coalesced bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.topics[name]
	switch {
	case t == nil:
		return false
	case t.sweep == nil && len(t.subscribers) < crowd:
		t.send(message)
		return false
	case t.sweep == nil:
		t.sweep = &sweep[M]{latest: map[string]numbered[M]{}}
		go h.sweep(t)
	}
	t.sweep.count++
	t.sweep.latest[key], t.sweep.changed = numbered[M]{t.sweep.count, message}, time.Now()
	return true
}

// sweep goes round a topic's subscribers until all have the latest messages.
func (h *Hub[M]) sweep(t *topic[M]) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for w, sent := t.sweep, map[*Subscriber[M]]int{}; len(w.latest) > 0; {
		begun, served := w.count, 0
		for _, s := range slices.Clone(t.subscribers) {
			if sent[s] == w.count || !t.has(s) {
				continue
			}
			for _, m := range w.latest {
				if m.number > sent[s] {
					s.offer(m.message)
				}
			}
			if sent[s], served = w.count, served+1; served%crowd == 0 {
				h.rest(w)
			}
		}
		maps.DeleteFunc(w.latest, func(_ string, m numbered[M]) bool { return m.number <= begun })
		maps.DeleteFunc(sent, func(s *Subscriber[M], _ int) bool { return !t.has(s) })
	}
	t.sweep = nil
}

// rest pauses between two groups, without the lock.
func (h *Hub[M]) rest(w *sweep[M]) {
	pause := quickPause
	if w.count > 1 && time.Since(w.changed) < quietAfter {
		pause = slowPause
	}
	h.mu.Unlock()
	defer h.mu.Lock()
	time.Sleep(pause)
}
