package socket_test

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/kit"
)

// pipes is a network in memory, on which time can be simulated.
type pipes struct {
	conns  chan net.Conn
	closed sync.Once
}

func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p *pipes) Close() error   { p.closed.Do(func() { close(p.conns) }); return nil }
func (p *pipes) Accept() (net.Conn, error) {
	if conn, open := <-p.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func connect(t *testing.T, options websocket.DialOptions, talk func(context.Context, *socket.Conn) error) *websocket.Conn {
	return connectThrough(t, func(conn net.Conn) net.Conn { return conn }, options, talk)
}

func connectThrough(t *testing.T, line func(net.Conn) net.Conn, options websocket.DialOptions, talk func(context.Context, *socket.Conn) error) *websocket.Conn {
	network := &pipes{conns: make(chan net.Conn)}
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { socket.Serve(w, r, talk) })
	budget := server.NewBudget(1024, 1)
	t.Cleanup(budget.Start(network, server.NewBulkhead("test", kit.NewKeys(nil), budget).Admit(handler)).Drain)
	options.HTTPClient = &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		network.conns <- far
		return line(near), nil
	}}}
	conn, _, err := websocket.Dial(t.Context(), "ws://pipe/", &options) //nolint:bodyclose // Dial has.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

func TestASocketCanIdleForHours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pings atomic.Int32
		conn := connect(t, websocket.DialOptions{OnPingReceived: func(context.Context, []byte) bool { pings.Add(1); return true }},
			func(_ context.Context, conn *socket.Conn) error {
				time.Sleep(3*time.Hour + time.Second)
				return conn.Send("still here")
			})
		if _, frame, err := conn.Read(t.Context()); string(frame) != `"still here"` || pings.Load() != 3*60*4 {
			t.Errorf("got %s, %v after %d pings", frame, err, pings.Load())
		}
	})
}

func TestAPeerThatStopsAnsweringIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := connect(t, websocket.DialOptions{OnPingReceived: func(context.Context, []byte) bool { return false }},
			func(ctx context.Context, conn *socket.Conn) error {
				for retry.Pause(ctx, 4*time.Second) {
					_ = conn.Send("a trickle")
				}
				return nil
			})
		ctx, cancel := context.WithTimeout(t.Context(), 31*time.Second)
		defer cancel()
		for _, _, err := conn.Read(ctx); err == nil; {
			_, _, err = conn.Read(ctx)
		}
		if ctx.Err() != nil {
			t.Error("it is still connected after two ping intervals")
		}
	})
}

func TestASlowPeerIsSparedThoughItsPongsAreLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := connect(t, websocket.DialOptions{OnPingReceived: func(context.Context, []byte) bool { return false }},
			func(_ context.Context, conn *socket.Conn) (err error) {
				for err == nil {
					err = conn.Send("a backlog")
				}
				return err
			})
		for i := range 300 {
			time.Sleep(time.Second)
			if _, _, err := conn.Read(t.Context()); err != nil {
				t.Fatalf("after %d seconds: %v", i, err)
			}
		}
	})
}

func TestAPeerThatStopsReadingIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ended atomic.Bool
		connect(t, websocket.DialOptions{}, func(_ context.Context, conn *socket.Conn) error {
			defer ended.Store(true)
			return conn.Send("unread")
		})
		time.Sleep(31 * time.Second)
		if !ended.Load() {
			t.Error("the write still waits")
		}
	})
}

func TestABurstArrivesWholeWithNothingAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var burst []string
		for size := 0; size < 100_000; size += 1 + size/4 {
			burst = append(burst, strings.Repeat("x", size))
		}
		burst = append(burst, "small", "last")
		conn := connect(t, websocket.DialOptions{}, func(ctx context.Context, conn *socket.Conn) error {
			err := socket.SendBacklog(conn, burst)
			<-ctx.Done()
			return err
		})
		conn.SetReadLimit(-1)
		begun := time.Now()
		for _, want := range burst {
			if _, frame, err := conn.Read(t.Context()); string(frame) != `"`+want+`"` || time.Since(begun) > 0 {
				t.Fatalf("got %d bytes and %v after %s; want %d at once", len(frame), err, time.Since(begun), len(want)+2)
			}
		}
	})
}
