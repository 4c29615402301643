// Package server runs an HTTP server that can stop without failing a request.
package server

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/internal/socket"
)

const (
	// RequestTimeout is the longest that an ordinary request takes, and the longest that a drain waits for any.
	RequestTimeout = 10 * time.Second

	// lastCall lets clients that are in the middle of sending a request finish, and hear "Connection: close".
	lastCall     = 200 * time.Millisecond
	socketsGrace = 2 * time.Second
)

// A Server serves from Start until Drain.
type Server struct {
	http     *http.Server
	listener net.Listener
	handler  http.Handler
	budget   *Budget
	draining atomic.Bool
	unused   sync.Map // connections that have sent nothing, for which Shutdown would wait

	// Shutdown knows nothing of hijacked connections.
	sockets      sync.WaitGroup
	socketLife   context.Context
	closeSockets context.CancelFunc
}

// Start serves in the background.
func Start(listener net.Listener, handler http.Handler) *Server {
	return NewBudget(FileLimit(), 1).Start(listener, handler)
}

// Start serves in the background, within the budget.
func (b *Budget) Start(listener net.Listener, handler http.Handler) *Server {
	s := &Server{listener: listener, handler: handler, budget: b}
	s.socketLife, s.closeSockets = context.WithCancel(context.Background())
	s.http = &http.Server{
		Handler:        http.HandlerFunc(s.serve),
		ReadTimeout:    RequestTimeout, // for the headers and the body, even one that the handler ignores
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 256 << 10, // enough for a query with 5,000 user ids
		ErrorLog:       slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ConnState: func(conn net.Conn, state http.ConnState) {
			if b.track(conn, state); state == http.StateNew {
				s.unused.Store(conn, nil)
			} else {
				s.unused.Delete(conn)
			}
		},
	}
	go func() {
		if err := s.http.Serve(budgeted{listener, s}); !s.draining.Load() {
			slog.Error("stopped accepting connections", "error", err)
		}
	}()
	return s
}

// URL returns where other machines reach a listener: at the advertised host:port if there is one, and
// under this machine's name if the listener is on every interface.
func URL(listener net.Listener, advertised string) (url string, err error) {
	addr := listener.Addr().String()
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		addr, err = os.Hostname()
		addr = net.JoinHostPort(addr, strconv.Itoa(tcp.Port))
	}
	return "http://" + cmp.Or(advertised, addr), err
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if socket.Requested(r) {
		s.sockets.Add(1)
		defer s.sockets.Done()
		s.budget.open.Add(1)
		defer s.budget.open.Add(-1)
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(s.socketLife, cancel)()
		r = r.WithContext(ctx)
	} else if s.draining.Load() {
		w.Header().Set("Connection", "close")
	}
	s.handler.ServeHTTP(w, r)
}

// Drain accepts no more connections, finishes the requests that it has, and then ends the context of
// each socket and waits for it to close. It takes less than 13 seconds, whatever clients do.
func (s *Server) Drain() {
	s.draining.Store(true)
	_ = s.listener.Close()
	time.Sleep(lastCall)
	for conn := range s.unused.Range {
		_ = conn.(net.Conn).Close()
	}
	requests, cancel := context.WithTimeout(context.Background(), RequestTimeout)
	defer cancel()
	_ = s.http.Shutdown(requests)
	_ = s.http.Close()

	s.closeSockets()
	closed := make(chan struct{})
	go func() { s.sockets.Wait(); close(closed) }()
	select {
	case <-closed:
	case <-time.After(socketsGrace):
	}
}
