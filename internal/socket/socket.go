// Package socket serves WebSockets that speak JSON. It owns what every socket needs: a frame limit,
// pings, write deadlines and a close code that tells the client what to do next.
package socket

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync/atomic"

	"github.com/coder/websocket"
)

const maxClientFrame = 256 << 10

const notRequested = `{"title":"Bad Request","status":400,"code":"invalid_request","detail":"this route is a WebSocket: connect with a WebSocket client"}` + "\n"

// An invalid error may be the client's fault. If it is, the socket is closed with its text.
type invalid interface {
	error
	Invalid() bool
}

type badFrame struct{ error }

func (b badFrame) Error() string { return "bad frame: " + b.error.Error() }
func (badFrame) Invalid() bool   { return true }

// A Conn is the server's end of a socket.
type Conn struct {
	// Frames holds the client's latest frame that has not been taken.
	Frames chan []byte

	ws       *websocket.Conn
	cork     cork
	silent   atomic.Bool
	pongs    chan []byte   // the one that is due
	turn     chan struct{} // is held by whoever writes
	unpinged int           // bytes of backlog since the last ping among them
}

// Requested reports whether r asks for a WebSocket.
func Requested(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

// Serve upgrades the request and runs talk, whose context ends when the peer is gone or the request's
// own context ends. The latter means that the server is stopping, and closes with "going away".
func Serve(w http.ResponseWriter, r *http.Request, talk func(context.Context, *Conn) error) {
	if !Requested(r) {
		w.Header().Set("Content-Type", "application/problem+json")
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, notRequested) // If the client has gone there is nobody to tell.
		return
	}
	c := &Conn{Frames: make(chan []byte, 1), pongs: make(chan []byte, 1), turn: make(chan struct{}, 1)}
	ws, err := websocket.Accept(corking{w, &c.cork}, r, &websocket.AcceptOptions{OnPingReceived: c.onPing, OnPongReceived: c.onPong})
	if err != nil {
		return // Accept has answered.
	}
	ws.SetReadLimit(maxClientFrame)
	c.ws = ws
	c.cork.spare()

	ctx, gone := context.WithCancel(r.Context())
	defer gone()
	go func() { defer gone(); c.read() }()
	go c.pingAndPong(ctx)

	err = talk(ctx, c)
	switch cause, _ := errors.AsType[invalid](err); {
	case ctx.Err() != nil:
		_ = ws.Close(websocket.StatusGoingAway, "going away")
	case err == nil:
		_ = ws.Close(websocket.StatusNormalClosure, "")
	case cause != nil && cause.Invalid():
		_ = ws.Close(websocket.StatusPolicyViolation, err.Error())
	default:
		slog.Debug("closing a socket", "path", r.URL.Path, "error", err)
		_ = ws.Close(websocket.StatusTryAgainLater, "connect again")
	}
}

// Receive waits for the client's next frame and decodes it into v.
func (c *Conn) Receive(ctx context.Context, v any) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case frame := <-c.Frames:
		return Decode(frame, v)
	}
}

// Decode reads a client's frame into v.
func Decode(frame []byte, v any) error {
	if err := json.Unmarshal(frame, v); err != nil {
		return badFrame{err}
	}
	return nil
}

// Silent reports whether the peer was dropped for not answering, as opposed to having left.
func (c *Conn) Silent() bool { return c.silent.Load() }

// read never waits for the handler, because pongs arrive only while someone reads.
func (c *Conn) read() {
	for {
		_, frame, err := c.ws.Read(context.Background())
		if errors.Is(err, os.ErrDeadlineExceeded) {
			c.silent.Store(true)
			_ = c.ws.CloseNow()
		}
		if err != nil {
			return
		}
		replace(c.Frames, frame)
	}
}

// replace puts a frame in place of one that has not been taken.
func replace(latest chan []byte, frame []byte) {
	select {
	case <-latest:
	default:
	}
	latest <- frame
}
