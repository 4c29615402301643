package presence

import (
	"context"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

// A gateway closes the connections of an instance that has been silent for this long.
const cutOff = 1500 * time.Millisecond

// A client is the far end of a connection, such as a [kit.Socket].
type client interface {
	Send(frame any) error
	Silent() bool // it was dropped for answering no ping
}

// serve keeps a user online, and tells them of those whom they watch, until the connection ends.
func (h *hub) serve(ctx context.Context, user string, c client, frames <-chan []byte) error {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	h.heartbeat(user)
	go func() { defer disconnect(); h.sendHeartbeats(ctx, user, c) }()

	w := newWatcher()
	defer h.watch(w, nil)
	for settling := h.settled; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case frame := <-frames:
			users, err := readWatch(frame)
			if err != nil {
				return err
			}
			h.watch(w, users)
		case <-settling:
			settling = nil
		case <-w.news:
		}
		for _, news := range h.take(w, h.isSettled()) {
			if err := c.Send(news); err != nil {
				return err
			}
		}
	}
}

// sendHeartbeats notes one each interval, and a last one when the connection closes, unless that only
// confirms that the client had vanished.
func (h *hub) sendHeartbeats(ctx context.Context, user string, c client) {
	for open := true; open; {
		last := time.Now()
		open = kit.Sleep(ctx, h.roster.interval)
		if frozen := time.Since(last) > h.roster.grace()+cutOff; frozen || c.Silent() {
			return
		}
		h.heartbeat(user)
	}
}

func readWatch(frame []byte) ([]string, error) {
	var asked struct{ Watch []string }
	if err := kit.DecodeFrame(frame, &asked); err != nil {
		return nil, err
	}
	return text.UserIDs(asked.Watch, text.MaxUsers)
}
