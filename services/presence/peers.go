package presence

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chirper/chirper/kit"
)

const (
	beatsPath     = "/api/presence/beats"
	beatsPerFrame = 2000

	// An instance whose report is this late is lost, though a gateway may still reach it.
	peerSilence = 3 * time.Second
)

// A report holds the beats that another instance has yet to hear: at most one for each person.
type report struct{ unsent map[string]time.Time }

// A bulletin is one frame of a report.
type bulletin struct {
	Beats []beat `json:"beats"`

	// Complete says that anyone of whom the report has had no recent beat is offline.
	Complete bool `json:"complete"`
}

// report sends all that this instance knows, and then its own connections' beats at each tick. An
// empty bulletin says that there were none.
func (h *hub) report(ctx context.Context, send func(frame any) error) error {
	r := &report{unsent: map[string]time.Time{}}
	h.mu.Lock()
	h.reports[r] = true
	beats, sure := h.board.beats(), h.isSettled() && time.Now().After(h.board.expecting)
	h.mu.Unlock()
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.reports, r)
	}()
	for {
		size := min(len(beats), beatsPerFrame)
		if err := send(bulletin{beats[:size], sure && size == len(beats)}); err != nil {
			return err
		}
		if beats = beats[size:]; len(beats) > 0 {
			continue
		}
		if !kit.Sleep(ctx, h.tick) {
			return ctx.Err()
		}
		beats = h.unsent(r)
	}
}

func (h *hub) unsent(r *report) []beat {
	h.mu.Lock()
	defer h.mu.Unlock()
	beats := make([]beat, 0, len(r.unsent))
	for user, at := range r.unsent {
		beats = append(beats, beat{user, at})
	}
	clear(r.unsent)
	return beats
}

// hear takes one frame of another instance's report.
func (h *hub) hear(peer string, news bulletin) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	h.board.peers[peer] = now
	for _, beat := range news.Beats {
		if h.board.hear(beat, now) {
			h.changed(beat.UserID)
		}
	}
	if news.Complete {
		h.settle()
	}
}

func (h *hub) lose(peer string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.board.lose(peer, time.Now())
}

// followPeers listens to each other instance for as long as the locator lists it.
func (s *service) followPeers(ctx context.Context) {
	var all sync.WaitGroup
	defer all.Wait()
	following := map[string]context.CancelFunc{}
	for {
		peers, changed := s.env.Instances(s.env.Name)
		for peer, stop := range following {
			if !slices.Contains(peers, peer) {
				stop()
				delete(following, peer)
			}
		}
		for _, peer := range peers {
			if following[peer] == nil {
				listed, stop := context.WithCancel(ctx)
				following[peer] = stop
				all.Go(func() { _ = kit.Retry(listed, func(func()) error { return s.follow(listed, peer) }) })
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

func (s *service) follow(ctx context.Context, peer string) error {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	patience := s.hub.tick + peerSilence
	silence := time.AfterFunc(patience, giveUp)
	defer silence.Stop()

	header := http.Header{"Authorization": {"Bearer " + s.env.MemberToken()}}
	ws, _, err := websocket.Dial(ctx, peer+beatsPath, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial has.
	if err != nil {
		return err
	}
	defer ws.CloseNow()
	defer s.hub.lose(peer)
	ws.SetReadLimit(1 << 20)
	for {
		var news bulletin
		if err := wsjson.Read(ctx, ws, &news); err != nil {
			return err
		}
		silence.Reset(patience)
		s.hub.hear(peer, news)
	}
}
