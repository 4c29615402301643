package server

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/fair"
)

const (
	ownFiles = 64 // for a process's database, log and listeners

	// A silent connection may have a request on its way, so it gets some time before it has to make room.
	// It gets less during a flood: when most are silent, and another has just had to go.
	grace      = 500 * time.Millisecond
	floodGrace = 100 * time.Millisecond
)

// A Budget divides the files that a process may have open. A process that has none left can accept no
// connection, not even to refuse it. So sockets get only a part, and idle connections make room for new ones.
type Budget struct {
	files, connections int
	sockets            *fair.Pool
	warning            rate.Sometimes

	open       atomic.Int64 // connections, sockets included
	mu         sync.Mutex
	idle       *simplelru.LRU[net.Conn, time.Time] // those with no request, and since when
	lastClosed time.Time
}

// FileLimit returns how many files this process may have open.
func FileLimit() int {
	limit := syscall.Rlimit{Cur: 1024}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // It fails only for a resource that doesn't exist.
	return int(min(limit.Cur, 1<<30))
}

// NewBudget divides so many files among connections that each take some: one in a service, and two in a proxy.
func NewBudget(files, filesEach int) *Budget {
	b := &Budget{files: files, warning: rate.Sometimes{Interval: time.Minute}}
	b.connections = max(8, (files-ownFiles-b.IdleUpstream())/filesEach)
	sockets := b.connections - min(b.connections/4, 128)
	b.sockets = fair.NewPool(fair.Limits{Size: sockets - sockets/10, Reserve: sockets / 10})
	b.idle, _ = simplelru.NewLRU[net.Conn, time.Time](files, nil) // It fails only on a size below 1.
	return b
}

// IdleUpstream is how many unused connections to other processes there is room for.
func (b *Budget) IdleUpstream() int { return b.files / 16 }

func (b *Budget) takeSocket(ctx context.Context) (release func(), err error) {
	if release, err = b.sockets.Take(ctx, 1); err != nil {
		b.warn("refusing sockets")
		return nil, kit.Overloaded.Errorf("there are too many sockets for the server's limit of %d open files", b.files)
	}
	return release, nil
}

func (b *Budget) warn(effect string) {
	b.warning.Do(func() {
		slog.Warn(fmt.Sprintf(`%s, because this process may have only %d files open: raise "ulimit -n", or LimitNOFILE under systemd`, effect, b.files))
	})
}

// track follows a connection until it is closed or becomes a socket, which [Server.serve] counts.
func (b *Budget) track(conn net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		b.open.Add(1)
	case http.StateClosed, http.StateHijacked:
		b.open.Add(-1)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if state == http.StateNew || state == http.StateIdle {
		b.idle.Add(conn, time.Now())
	} else {
		b.idle.Remove(conn)
	}
}

// closeIdlest closes the connection that has been without a request for longest, if there is one.
func (b *Budget) closeIdlest() bool {
	b.mu.Lock()
	conn, since, found := b.idle.GetOldest()
	flood := b.idle.Len() > b.connections/2 && time.Since(b.lastClosed) < grace
	if found = found && (time.Since(since) >= grace || flood && time.Since(since) >= floodGrace); found {
		b.idle.Remove(conn)
		b.lastClosed = time.Now()
	}
	b.mu.Unlock()
	if found {
		_ = conn.Close()
	}
	return found
}

// A budgeted listener hands over a connection once there is room for it. Later ones wait in the kernel meanwhile.
type budgeted struct {
	net.Listener
	*Server
}

func (l budgeted) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	for b := l.budget; err == nil && b.open.Load() >= int64(b.connections) && !l.draining.Load(); time.Sleep(time.Millisecond) {
		if b.warn("closing idle connections and delaying new ones"); b.closeIdlest() {
			break
		}
	}
	return conn, err
}
