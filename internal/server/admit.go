package server

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/socket"
)

const (
	maxRequests = 512
	maxSockets  = 50_000

	// timeoutHeader is how many milliseconds the caller will wait.
	timeoutHeader = "Chirper-Timeout"

	// hop is kept back from each callee, so that it is the callee that gives up, and can say why.
	hop = 100 * time.Millisecond
)

// A Bulkhead bounds the work that one service has in hand. What doesn't fit is refused at once: a queue
// here would only make every request late.
type Bulkhead struct {
	service           string
	requests, sockets chan struct{}
}

// NewBulkhead returns the bulkhead of a service.
func NewBulkhead(service string) *Bulkhead {
	return &Bulkhead{service: service, requests: make(chan struct{}, maxRequests), sockets: make(chan struct{}, maxSockets)}
}

// Admit is middleware. It also gives each request its deadline.
func (b *Bulkhead) Admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		leave, admitted := b.enter(w, b.requests)
		if !admitted {
			return
		}
		defer leave()
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(2 * RequestTimeout)) // An upgrade clears it.
		if socket.Requested(r) {
			b.admitSocket(w, r, next, leave)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), timeout(r))
		defer cancel()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// admitSocket treats a socket as a request like any other until it really is upgraded.
func (b *Bulkhead) admitSocket(w http.ResponseWriter, r *http.Request, next http.Handler, leaveRequests func()) {
	leave, admitted := b.enter(w, b.sockets)
	if !admitted {
		return
	}
	defer leave()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	deadline := time.AfterFunc(timeout(r), cancel)
	defer deadline.Stop()
	next.ServeHTTP(upgrading{w, func() { deadline.Stop(); leaveRequests() }}, r.WithContext(ctx))
}

func (b *Bulkhead) enter(w http.ResponseWriter, places chan struct{}) (leave func(), admitted bool) {
	select {
	case places <- struct{}{}:
		return sync.OnceFunc(func() { <-places }), true
	default:
		problem.Write(w, problem.New(problem.Overloaded, "the %s service has all the work that it can take", b.service))
		return nil, false
	}
}

type upgrading struct {
	http.ResponseWriter
	upgraded func()
}

func (u upgrading) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	u.upgraded()
	return http.NewResponseController(u.ResponseWriter).Hijack()
}

func timeout(r *http.Request) time.Duration {
	millis, err := strconv.ParseInt(r.Header.Get(timeoutHeader), 10, 32)
	if err != nil {
		return RequestTimeout
	}
	return min(RequestTimeout, time.Duration(millis)*time.Millisecond)
}

// PassDeadline tells the next hop how much of an outgoing request's time is left.
func PassDeadline(out *http.Request) {
	if deadline, bounded := out.Context().Deadline(); bounded {
		out.Header.Set(timeoutHeader, strconv.FormatInt((time.Until(deadline)-hop).Milliseconds(), 10))
	}
}
