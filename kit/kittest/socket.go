package kittest

import (
	"context"
	"errors"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A Socket is the client's end of a WebSocket.
type Socket struct {
	client Client
	ws     *websocket.Conn
}

// Dial opens a socket, which is closed when the test ends.
func (c Client) Dial(path string) Socket {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	ws, _, err := websocket.Dial(ctx, c.URL+path, &websocket.DialOptions{HTTPHeader: c.headers()}) //nolint:bodyclose // Dial has.
	c.check(err)
	ws.SetReadLimit(-1)
	c.t.Cleanup(func() { _ = ws.CloseNow() })
	return Socket{c, ws}
}

// Send writes v as one frame.
func (s Socket) Send(v any) {
	s.client.t.Helper()
	s.client.check(wsjson.Write(s.client.t.Context(), s.ws, v))
}

// Receive waits for the next frame, and decodes it into v.
func (s Socket) Receive(v any) {
	s.client.t.Helper()
	ctx, cancel := context.WithTimeout(s.client.t.Context(), patience)
	defer cancel()
	s.client.check(wsjson.Read(ctx, s.ws, v))
}

// Closed passes over frames until the server closes the socket, and returns the code and the reason.
func (s Socket) Closed() (code int, reason string) {
	s.client.t.Helper()
	ctx, cancel := context.WithTimeout(s.client.t.Context(), patience)
	defer cancel()
	for {
		_, _, err := s.ws.Read(ctx)
		if closed, ok := errors.AsType[websocket.CloseError](err); ok {
			return int(closed.Code), closed.Reason
		}
		s.client.check(err)
	}
}
