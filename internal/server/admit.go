package server

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/fair"
)

const (
	maxRequests = 512
	maxSockets  = 50_000
	maxUnread   = 64 << 20 // bytes

	// A request that finds no room waits a moment for its turn. To refuse it at once would cost a good part of
	// what serving it does, and its connection would be free to bring the next.
	patience   = 250 * time.Millisecond
	maxWaiting = 2048

	// A smallResponse costs about as much as the connection that it waits on, and is not counted.
	smallResponse = 32 << 10

	// timeoutHeader is how many milliseconds the caller will wait.
	timeoutHeader = "Chirper-Timeout"

	// hop is kept back from each callee, so that it is the callee that gives up, and can say why.
	hop = 100 * time.Millisecond
)

// A Bulkhead bounds the work that one service has in hand. What doesn't fit soon is refused: a long queue
// would only make every request late. Each limit has a reserve, which those who filled it can't use.
type Bulkhead struct {
	keys                      *kit.Keys
	budget                    *Budget
	requests, sockets, unread *fair.Pool
}

// NewBulkhead returns the bulkhead of a service.
func NewBulkhead(service string, keys *kit.Keys, budget *Budget) *Bulkhead {
	pool := func(what string, size int) *fair.Pool {
		return fair.NewPool(fair.Limits{What: what + " the " + service + " service", Size: size, Reserve: size / 4, Queue: maxWaiting, Patience: patience})
	}
	return &Bulkhead{
		keys: keys, budget: budget,
		requests: pool("requests for", maxRequests), sockets: pool("sockets to", maxSockets), unread: pool("unread responses of", maxUnread),
	}
}

// Admit is middleware. It also gives each request its client and its deadline.
func (b *Bulkhead) Admit(next http.Handler) http.Handler {
	return kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(longest(r) + RequestTimeout))
		ctx := fair.WithClient(r.Context(), fair.ClientOf(b.keys, r))
		if socket.Requested(r) {
			err := b.admitSocket(w, r.WithContext(ctx), next)
			if err != nil {
				w.Header().Set("Connection", "close") // Otherwise it would keep its file.
			}
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, timeout(r))
		defer cancel()
		leave, err := b.requests.Wait(ctx, "")
		if err != nil {
			return err
		}
		held := &place{bulkhead: b, leave: leave}
		defer func() { held.leave() }()
		next.ServeHTTP(w, r.WithContext(context.WithValue(ctx, placeKey{}, held)))
		return nil
	})
}

// admitSocket treats a socket as a request like any other until it really is upgraded.
func (b *Bulkhead) admitSocket(w http.ResponseWriter, r *http.Request, next http.Handler) error {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	leaveRequests, err := b.requests.Wait(ctx, "")
	if err != nil {
		return err
	}
	defer leaveRequests()
	leaveSockets, err := b.sockets.Take(ctx, 1)
	if err != nil {
		return err
	}
	defer leaveSockets()
	freeFiles, err := b.budget.takeSocket(ctx)
	if err != nil {
		return err
	}
	defer freeFiles()
	deadline := time.AfterFunc(timeout(r), cancel)
	defer deadline.Stop()
	next.ServeHTTP(upgrading{w, func() { deadline.Stop(); leaveRequests() }}, r.WithContext(ctx))
	return nil
}

// A place is what a request holds in a bulkhead.
type place struct {
	bulkhead *Bulkhead
	leave    func()
}

type placeKey struct{}

// Responding says that a request's work is done, and that so many bytes are left to write. The request
// gives up its place, since a client can be as slow to read as it likes, and holds those bytes instead.
// If there is no room for them, respond with the error.
func Responding(ctx context.Context, bytes int) error {
	held, admitted := ctx.Value(placeKey{}).(*place)
	if !admitted {
		return nil
	}
	if held.leave(); bytes <= smallResponse {
		return nil
	}
	leave, err := held.bulkhead.unread.Take(ctx, min(bytes, maxUnread/8)) // None is too large for a light client.
	if err == nil {
		held.leave = leave
	}
	return err
}

// LimitWriting drops a client that doesn't read its response in time. An upgrade lifts the limit.
func LimitWriting(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(2 * RequestTimeout))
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
		return longest(r)
	}
	return min(longest(r), time.Duration(millis)*time.Millisecond)
}
