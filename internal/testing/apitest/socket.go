package apitest

import (
	"context"
	"encoding/json"
	"io"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chirper/chirper/internal/testing/testenv"
)

// A Socket is an open WebSocket. It is closed when the test ends.
type Socket struct{ Conn *websocket.Conn }

// TryDial opens a socket, or returns the response that refused it.
func (c Client) TryDial(t testing.TB, path string) (*Socket, Response) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	a := Response{request: "WebSocket " + path}
	conn, res, err := websocket.Dial(ctx, c.URL+path, &websocket.DialOptions{HTTPHeader: c.With("Chirper-After", c.after()).header}) //nolint:bodyclose // Dial has.
	if res == nil {
		return nil, a.failed(err)
	}
	a.Status, a.Header = res.StatusCode, res.Header
	if err != nil {
		a.Body, _ = io.ReadAll(res.Body)
		return nil, a
	}
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &Socket{conn}, a
}

// Dial opens a socket, and sends first unless that is nil.
func (c Client) Dial(t testing.TB, path string, first any) *Socket {
	t.Helper()
	s, response := c.TryDial(t, path)
	if s == nil {
		t.Fatal(response)
	}
	if first != nil {
		s.Send(t, first)
	}
	return s
}

// Send sends a frame of JSON.
func (s *Socket) Send(t testing.TB, frame any) {
	t.Helper()
	if err := wsjson.Write(t.Context(), s.Conn, frame); err != nil {
		t.Fatal(err)
	}
}

func (s *Socket) read(t testing.TB, frame any) error {
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	_, data, err := s.Conn.Read(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, frame)
}

// Next waits for the next n frames.
func Next[T any](t testing.TB, s *Socket, n int) []T {
	t.Helper()
	frames := make([]T, n)
	for i := range frames {
		if err := s.read(t, &frames[i]); err != nil {
			t.Fatalf("frame %d of %d: %v", i+1, n, err)
		}
	}
	return frames
}

// Rest reads until the server closes the socket, and fails unless it does so with this code.
func Rest[T any](t testing.TB, s *Socket, want websocket.StatusCode) (frames []T) {
	t.Helper()
	for {
		var frame T
		if err := s.read(t, &frame); websocket.CloseStatus(err) == want {
			return frames
		} else if err != nil {
			t.Fatalf("the socket ended with %v; want %v", err, want)
		}
		frames = append(frames, frame)
	}
}
