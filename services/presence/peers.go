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
	heartbeatsPath     = "/api/presence/beats"
	heartbeatsPerFrame = 2000

	// An instance whose report is this late is lost, though a gateway may still reach it.
	peerSilence = 3 * time.Second
)

// A report holds the heartbeats that another instance has yet to hear: at most one for each person.
type report struct{ unsent map[string]time.Time }

// A reportFrame is one frame of a report.
type reportFrame struct {
	Heartbeats []heartbeat `json:"beats"`

	// Complete says that the report so far names everyone who is online.
	Complete bool `json:"complete"`
}

// report sends all that this instance knows, and then its own connections' heartbeats at each tick. An
// empty frame says that there were none.
func (h *hub) report(ctx context.Context, send func(frame any) error) error {
	r := &report{unsent: map[string]time.Time{}}
	h.mu.Lock()
	h.reports[r] = true
	heartbeats, sure := h.roster.heartbeats(), h.isSettled() && time.Now().After(h.roster.expecting)
	h.mu.Unlock()
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.reports, r)
	}()
	for {
		size := min(len(heartbeats), heartbeatsPerFrame)
		if err := send(reportFrame{heartbeats[:size], sure && size == len(heartbeats)}); err != nil {
			return err
		}
		if heartbeats = heartbeats[size:]; len(heartbeats) > 0 {
			continue
		}
		if !kit.Sleep(ctx, h.tick) {
			return ctx.Err()
		}
		heartbeats = h.unsent(r)
	}
}

func (h *hub) unsent(r *report) []heartbeat {
	h.mu.Lock()
	defer h.mu.Unlock()
	heartbeats := make([]heartbeat, 0, len(r.unsent))
	for user, at := range r.unsent {
		heartbeats = append(heartbeats, heartbeat{user, at})
	}
	clear(r.unsent)
	return heartbeats
}

// receive takes one frame of another instance's report.
func (h *hub) receive(peer string, news reportFrame) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	h.roster.peers[peer] = now
	for _, heartbeat := range news.Heartbeats {
		if h.roster.receive(heartbeat, now) {
			h.changed(heartbeat.UserID)
		}
	}
	if news.Complete {
		h.settle()
	}
}

func (h *hub) lose(peer string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.roster.lose(peer, time.Now())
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
	timeout := s.hub.tick + peerSilence
	silence := time.AfterFunc(timeout, giveUp)
	defer silence.Stop()

	header := http.Header{"Authorization": {"Bearer " + s.env.MemberToken()}}
	ws, _, err := websocket.Dial(ctx, peer+heartbeatsPath, &websocket.DialOptions{HTTPClient: kit.MemberClient, HTTPHeader: header}) //nolint:bodyclose // Dial has.
	if err != nil {
		return err
	}
	defer ws.CloseNow()
	defer s.hub.lose(peer)
	ws.SetReadLimit(1 << 20)
	for {
		var news reportFrame
		if err := wsjson.Read(ctx, ws, &news); err != nil {
			return err
		}
		silence.Reset(timeout)
		s.hub.receive(peer, news)
	}
}
