package presence

import (
	"context"
	"sync"
	"time"

	"github.com/chirper/chirper/kit"
)

// A new instance settles in one interval, but leaves clients time to reconnect if that is short, and
// doesn't make its watchers wait if it is long.
const (
	minSettling = time.Second
	maxSettling = 3 * time.Second
)

// A hub is the board with a clock, shared by an instance's connections. Nothing in it waits for one.
type hub struct {
	tick time.Duration // between sweeps, and between reports to other instances

	// settled is closed once people have had time to find a new instance, or another has told it all.
	// Until then, their absence says nothing.
	settled chan struct{}
	settle  func()

	mu       sync.Mutex
	board    *board
	watchers map[string]map[*watcher]bool // by whom they watch
	reports  map[*report]bool
}

func newHub(interval time.Duration) *hub {
	b := newBoard(interval, time.Now())
	h := &hub{tick: b.slack / 5, settled: make(chan struct{}), board: b, watchers: map[string]map[*watcher]bool{}, reports: map[*report]bool{}}
	h.settle = sync.OnceFunc(func() { close(h.settled) })
	time.AfterFunc(min(max(interval, minSettling), maxSettling), h.settle)
	return h
}

func (h *hub) run(ctx context.Context) {
	for kit.Sleep(ctx, h.tick) {
		h.mu.Lock()
		for _, user := range h.board.sweep(time.Now()) {
			h.changed(user)
		}
		h.mu.Unlock()
	}
}

// beat notes that one of this instance's own connections is alive.
func (h *hub) beat(user string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if h.board.hear(beat{user, now}, now) {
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
		statuses[i] = h.board.status(user)
	}
	return statuses
}
