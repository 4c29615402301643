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
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	fastjson "github.com/segmentio/encoding/json"
)

const (
	maxClientFrame = 256 << 10
	pingInterval   = 15 * time.Second // and how long a peer has to answer
)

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

	ws     *websocket.Conn
	cork   cork
	silent atomic.Bool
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
	c := &Conn{Frames: make(chan []byte, 1)}
	ws, err := websocket.Accept(corking{w, &c.cork}, r, nil)
	if err != nil {
		return // Accept has answered.
	}
	ws.SetReadLimit(maxClientFrame)
	c.ws = ws

	ctx, gone := context.WithCancel(r.Context())
	defer gone()
	go func() { defer gone(); c.read() }()
	go func() { defer gone(); c.ping(ctx) }()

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

// Send writes v as one frame, and waits while the peer is slow.
func (c *Conn) Send(v any) error { return c.write(json.Marshal(v)) }

func (c *Conn) write(frame []byte, err error) error {
	if err != nil {
		return err
	}
	// Not the handler's context: one that ends during a write drops the socket with no close frame.
	return c.ws.Write(context.Background(), websocket.MessageText, frame)
}

// SendEach writes a frame for each value, in few system calls. Its faster encoder needs a T that
// embeds no pointer.
func SendEach[T any](c *Conn, values []T) error {
	return c.writeEach(len(values), func(i int) ([]byte, error) { return fastjson.Marshal(&values[i]) })
}

// SendEncoded is [SendEach] for frames that are JSON already.
func (c *Conn) SendEncoded(frames [][]byte) error {
	return c.writeEach(len(frames), func(i int) ([]byte, error) { return frames[i], nil })
}

func (c *Conn) writeEach(n int, frame func(i int) ([]byte, error)) error {
	defer c.cork.more.Store(false)
	for i := range n {
		c.cork.more.Store(i < n-1)
		if err := c.write(frame(i)); err != nil {
			return err
		}
	}
	return nil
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
		if err != nil {
			return
		}
		select {
		case <-c.Frames:
		default:
		}
		c.Frames <- frame
	}
}

// ping returns when the peer stops answering. A peer that is still making room for frames is spared: it is
// slow, and the ping is queued behind them.
func (c *Conn) ping(ctx context.Context) {
	ticker := time.NewTicker(pingInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		c.cork.madeRoom.Store(false)
		wait, cancel := context.WithTimeout(context.Background(), pingInterval)
		err := c.ws.Ping(wait)
		cancel()
		if err != nil && !c.cork.madeRoom.Load() {
			c.silent.Store(true)
			_ = c.ws.CloseNow()
			return
		}
	}
}
