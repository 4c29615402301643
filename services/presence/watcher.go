package presence

// A watcher is what one connection has yet to be told. It holds each person at most once, so a slow
// one costs no more than its list, and is told how things are by the time that it reads.
//
// The hub's lock guards it.
type watcher struct {
	people  map[string]*watched
	pending []string
	news    chan struct{}
}

type watched struct {
	pending      bool
	told, online bool
}

func newWatcher() *watcher { return &watcher{news: make(chan struct{}, 1)} }

func (w *watcher) mark(user string) {
	if person := w.people[user]; !person.pending {
		person.pending, w.pending = true, append(w.pending, user)
	}
	select {
	case w.news <- struct{}{}:
	default:
	}
}

// watch replaces the watcher's list. It will be told of everyone on the new one.
func (h *hub) watch(w *watcher, users []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for user := range w.people {
		if delete(h.watchers[user], w); len(h.watchers[user]) == 0 {
			delete(h.watchers, user)
		}
	}
	w.people, w.pending = make(map[string]*watched, len(users)), nil
	for _, user := range users {
		if h.watchers[user] == nil {
			h.watchers[user] = map[*watcher]bool{}
		}
		h.watchers[user][w], w.people[user] = true, new(watched)
		w.mark(user)
	}
}

// take returns what the watcher has not been told. Until the hub has settled, it keeps back that
// anyone is offline.
func (h *hub) take(w *watcher, settled bool) (news []status) {
	h.mu.Lock()
	defer h.mu.Unlock()
	var kept []string
	for _, user := range w.pending {
		person, now := w.people[user], h.roster.status(user)
		if !settled && !now.Online {
			kept = append(kept, user)
			continue
		}
		if !person.told || person.online != now.Online {
			news = append(news, now)
		}
		*person = watched{told: true, online: now.Online}
	}
	w.pending = kept
	return news
}

func (h *hub) isSettled() bool {
	select {
	case <-h.settled:
		return true
	default:
		return false
	}
}
