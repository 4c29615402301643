package server

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/kit"
)

var keys = kit.NewKeys(nil)

// pipes is a network in memory, on which time can be simulated. It has no buffers, and one address.
type pipes struct {
	t      *testing.T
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

// serve runs a server with so many files. /hang waits for its client to leave, and /socket does so after an upgrade.
func serve(t *testing.T, files int) *pipes {
	routes := http.NewServeMux()
	routes.HandleFunc("/{$}", func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	routes.HandleFunc("/socket", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\n\r\n")
		_, _ = io.Copy(io.Discard, conn)
	})
	network, budget := &pipes{t: t, conns: make(chan net.Conn)}, NewBudget(files, 2)
	t.Cleanup(budget.Start(network, NewBulkhead("test", keys, budget).Admit(routes)).Drain)
	return network
}

func (p *pipes) dial() net.Conn {
	near, far := net.Pipe()
	p.conns <- far
	p.t.Cleanup(func() { _ = near.Close() })
	return near
}

// send starts a request on a connection of its own. With no user, it is signed out.
func (p *pipes) send(user, path string) net.Conn {
	conn, headers := p.dial(), ""
	if user != "" {
		headers = "Authorization: Bearer " + keys.Session(user, time.Now()).Token + "\r\n"
	}
	if path == "/socket" {
		headers += "Upgrade: websocket\r\n"
	}
	_, _ = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: pipe\r\n%s\r\n", path, headers)
	return conn
}

func (p *pipes) status(user, path string) int {
	res, err := http.ReadResponse(bufio.NewReader(p.send(user, path)), nil)
	if err != nil {
		p.t.Fatal(err)
	}
	defer res.Body.Close()
	return res.StatusCode
}

func TestAClientThatFillsTheBulkheadKeepsOutOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := serve(t, 4096)
		for range maxRequests {
			network.send("wren", "/hang")
		}
		synctest.Wait()
		for user, want := range map[string]int{"wren": 503, "finch": 200, "": 200} {
			if got := network.status(user, "/"); got != want {
				t.Errorf("%q got %d", user, got)
			}
		}
	})
}

func TestABodyThatNeverComesLosesItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := serve(t, 1024).dial()
		_, _ = io.WriteString(conn, "POST / HTTP/1.1\r\nHost: pipe\r\nContent-Length: 2000\r\n\r\n{")
		_ = conn.SetReadDeadline(time.Now().Add(RequestTimeout + time.Second))
		if _, err := io.ReadAll(conn); err != nil {
			t.Errorf("the connection is still open: %v", err)
		}
	})
}

func TestSocketsLeaveFilesForOthersAndTheLogNamesTheLimit(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	synctest.Test(t, func(t *testing.T) {
		const files = 256
		network, open := serve(t, files), 0
		for range files {
			if network.status("", "/socket") == http.StatusSwitchingProtocols {
				open++
			}
		}
		if open < files/8 || 2*open > files-ownFiles {
			t.Errorf("%d sockets are open", open)
		}
		if request, socket := network.status("", "/"), network.status("finch", "/socket"); request != 200 || socket != 101 {
			t.Errorf("a request got %d, and another user's socket %d", request, socket)
		}
	})
	if strings.Count(log.String(), "ulimit -n") != 1 || !strings.Contains(log.String(), "256 files") {
		t.Errorf("the log has %q", &log)
	}
}

func TestARequestThatIsOnItsWayKeepsItsConnectionAmongBusyOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const files = 256
		network := serve(t, files)
		late := network.dial()
		for range NewBudget(files, 2).connections - 1 {
			network.send("wren", "/hang")
		}
		network.dial()
		time.Sleep(400 * time.Millisecond)
		if _, err := io.WriteString(late, "GET / HTTP/1.1\r\nHost: pipe\r\n\r\n"); err != nil {
			t.Error(err)
		}
	})
}

func TestIdleConnectionsMakeRoomForNewOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const files = 256
		network := serve(t, files)
		busy, oldest := network.send("wren", "/hang"), network.dial()
		for range files {
			network.dial()
		}
		if status := network.status("", "/"); status != 200 {
			t.Errorf("a request got %d", status)
		}
		closed := func(conn net.Conn) bool { return conn.SetDeadline(time.Time{}) != nil }
		if !closed(oldest) || closed(busy) {
			t.Errorf("closed: the oldest idle connection %v, the one with a request %v", closed(oldest), closed(busy))
		}
	})
}
