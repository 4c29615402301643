package socket_test

import (
	"context"
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/socket"
)

// A buffered connection takes in a megabyte ahead of its reader, as kernels and proxies do. Like them, it
// takes more only when much of that has been read.
type buffered struct {
	net.Conn
	arrived chan []byte
	left    []byte
	close   context.CancelFunc
}

func buffer(conn net.Conn) net.Conn {
	const capacity = 1024 // pieces of a kilobyte, at most
	open, closeIt := context.WithCancel(context.Background())
	b := &buffered{Conn: conn, arrived: make(chan []byte, capacity), close: closeIt}
	go func() {
		defer close(b.arrived)
		for {
			for full := len(b.arrived) == capacity; full; full = len(b.arrived) > capacity/2 {
				if !retry.Pause(open, time.Second) {
					return
				}
			}
			piece := make([]byte, 1024)
			n, err := conn.Read(piece)
			if err != nil {
				return
			}
			b.arrived <- piece[:n]
		}
	}()
	return b
}

func (b *buffered) Close() error { b.close(); return b.Conn.Close() }

func (b *buffered) Read(p []byte) (int, error) {
	for len(b.left) == 0 {
		var open bool
		if b.left, open = <-b.arrived; !open {
			return 0, io.EOF
		}
	}
	n := copy(p, b.left)
	b.left = b.left[n:]
	return n, nil
}

func TestASlowReaderOfABacklogStaysUntilItStops(t *testing.T) {
	for name, events := range map[string]int{"all fits in the buffers": 800, "the writer has to wait": 5000} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var dropped atomic.Bool
				conn := connectThrough(t, buffer, websocket.DialOptions{}, func(ctx context.Context, conn *socket.Conn) error {
					defer dropped.Store(true)
					err := socket.SendBacklog(conn, slices.Repeat([]string{strings.Repeat("x", 1000)}, events))
					for err == nil && retry.Pause(ctx, time.Second) {
						err = conn.Send("a heartbeat")
					}
					return err
				})
				for second := range 600 {
					time.Sleep(time.Second)
					if _, _, err := conn.Read(t.Context()); err != nil || dropped.Load() {
						t.Fatalf("dropped after %d seconds (%v)", second, err)
					}
					if second%20 == 0 { // Many clients send pings of their own.
						go func() { _ = conn.Ping(t.Context()) }()
					}
				}
				time.Sleep(31 * time.Second)
				if !dropped.Load() {
					t.Error("it is still connected 30 seconds after its last read")
				}
			})
		})
	}
}

func TestAClientsPingIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := connect(t, websocket.DialOptions{}, func(ctx context.Context, _ *socket.Conn) error { <-ctx.Done(); return nil })
		ctx, cancel := context.WithTimeout(conn.CloseRead(t.Context()), time.Second)
		defer cancel()
		if err := conn.Ping(ctx); err != nil {
			t.Error(err)
		}
	})
}
