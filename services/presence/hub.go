package presence

import (
	"context"
	"sync"
	"time"

	"github.com/chirper/chirper/kit"
)

// After a start, nobody is reported offline until clients have had time to reconnect: one heartbeat
// interval, but within these bounds.
const (
	minSettling = time.Second
	maxSettling = 3 * time.Second
)

// A hub is the roster with a clock, shared by an instance's connections. Nothing in it waits for one.
type hub struct {
	tick time.Duration // between sweeps, and between reports to other instances

	// settled is closed once clients have had time to reconnect to this new instance, or another
	// instance has sent all that it knows. Until then, someone who is missing may still be online.
	settled chan struct{}
	settle  func()

	mu       sync.Mutex
	roster   *roster
	watchers map[string]map[*watcher]bool // by whom they watch
	reports  map[*report]bool
}

func newHub(interval time.Duration) *hub {
	r := newRoster(interval, time.Now())
	h := &hub{tick: r.slack / 5, settled: make(chan struct{}), roster: r, watchers: map[string]map[*watcher]bool{}, reports: map[*report]bool{}}
	h.settle = sync.OnceFunc(func() { close(h.settled) })
	time.AfterFunc(min(max(interval, minSettling), maxSettling), h.settle)
	return h
}

func (h *hub) run(ctx context.Context) {
	for kit.Sleep(ctx, h.tick) {
		h.mu.Lock()
		for _, user := range h.roster.sweep(time.Now()) {
			h.changed(user)
		}
		h.mu.Unlock()
	}
}

// heartbeat notes that one of this instance's own connections is alive.
func (h *hub) heartbeat(user string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if h.roster.receive(heartbeat{user, now}, now) {
		h.changed(user)
	}
	for r := range h.reports {
		r.unsent[user] = now
	}
}

func (h *hub) changed(user string) {
	for w := range h.watchers[user] {
		w.mark(user)
	}
}

func (h *hub) statuses(users []string) []status {
	h.mu.Lock()
	defer h.mu.Unlock()
	statuses := make([]status, len(users))
	for i, user := range users {
		statuses[i] = h.roster.status(user)
	}
	return statuses
}
