package presence

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/internal/text"
)

// A client is the far end of a connection, such as a [socket.Conn].
type client interface {
	Send(frame any) error
	Ping() error
	Silent() bool
}

// attend keeps a user online, and tells them of those whom they watch, until the connection ends.
func (h *hub) attend(ctx context.Context, user string, c client, frames <-chan []byte) error {
	var last atomic.Pointer[time.Time]
	beat := func() {
		last.Store(new(time.Now()))
		h.beat(user)
	}
	beat()
	go h.ping(ctx, c, beat)
	defer func() {
		// Closing is a beat, unless it only confirms that the client had vanished.
		if !c.Silent() && time.Since(*last.Load()) < h.board.grace() {
			h.beat(user)
		}
	}()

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
			beat()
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

// ping makes a beat of each answer. A browser answers by itself, even for a tab whose timers sleep.
func (h *hub) ping(ctx context.Context, c client, beat func()) {
	for due := time.Tick(h.board.interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-due:
		}
		if c.Ping() == nil {
			beat()
		}
	}
}

func readWatch(frame []byte) ([]string, error) {
	var asked struct{ Watch []string }
	if err := socket.Decode(frame, &asked); err != nil {
		return nil, err
	}
	return text.UserIDs(asked.Watch, text.MaxUsers)
}
