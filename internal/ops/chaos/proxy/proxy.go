// Package proxy carries TCP connections on this machine, and breaks them as networks do.
package proxy

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/retry"
)

// A Mode is a way in which a link is broken.
type Mode string

// ResetDelay is how long a connection that has lost bytes stays silent after its link is repaired, before
// it is reset. That is longer than any of the system's heartbeats take to notice.
const ResetDelay = 5 * time.Second

// The modes.
const (
	Cut           Mode = "cut"          // connections are reset, new ones too
	Delay         Mode = "delay"        // bytes arrive late
	Stall         Mode = "stall"        // bytes arrive when the link is repaired, even if their sender has given up
	BlackHole     Mode = "black-hole"   // bytes are lost, and nobody is told
	LoseResponses Mode = "lose-answers" // requests arrive, and what comes back is lost
)

// A Link is a set of connections that fail together. Its zero value is whole.
type Link struct {
	mu     sync.Mutex
	fault  *fault
	resets map[net.Conn]context.CancelFunc
}

type fault struct {
	mode     Mode
	delay    time.Duration
	repaired chan struct{}
	hit      bool
}

// Break breaks the link until repair is called, which reports whether any connection was affected.
func (l *Link) Break(mode Mode, delay time.Duration) (repair func() (hit bool)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f := &fault{mode: mode, delay: delay, repaired: make(chan struct{})}
	if l.fault = f; mode == Cut {
		for _, reset := range l.resets {
			reset()
			f.hit = true
		}
	}
	return func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.fault = nil
		close(f.repaired)
		return f.hit
	}
}

// Listen opens a free port of a loopback address. Until ctx ends, each connection to it is carried to
// the address that target then gives, for as long as both sides keep it open.
func (l *Link) Listen(ctx context.Context, host string, target func() string) (addr string, err error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for {
			if caller, err := listener.Accept(); err == nil {
				go l.forward(caller, target())
			} else if !retry.Pause(ctx, 10*time.Millisecond) {
				return
			}
		}
	}()
	return listener.Addr().String(), nil
}

func (l *Link) forward(caller net.Conn, target string) {
	defer caller.Close()
	ctx, reset := context.WithCancel(context.Background())
	defer reset()
	defer l.track(caller, reset)()
	callee, err := new(net.Dialer).DialContext(ctx, "tcp", target)
	if err != nil {
		return
	}
	defer callee.Close()
	go func() { l.pump(ctx, callee, caller, false); reset() }()
	go func() { l.pump(ctx, caller, callee, true); reset() }()
	<-ctx.Done()
}

func (l *Link) track(conn net.Conn, reset context.CancelFunc) (forget func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.resets == nil {
		l.resets = map[net.Conn]context.CancelFunc{}
	}
	l.resets[conn] = reset
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.resets, conn)
	}
}

// pump copies one direction. The end of the bytes is held up like the bytes themselves.
func (l *Link) pump(ctx context.Context, to, from net.Conn, responses bool) {
	buffer := make([]byte, 32<<10)
	for silent := false; ; {
		n, err := from.Read(buffer)
		switch f := l.faultFor(responses); {
		case f == nil:
		case f.mode == Cut:
			return
		case f.mode == Delay:
			retry.Pause(ctx, f.delay)
		default:
			select {
			case <-f.repaired:
			case <-ctx.Done():
			}
			if f.mode != Stall && !silent {
				silent = true
				time.AfterFunc(ResetDelay, func() { _ = from.Close() })
			}
		}
		if !silent && n > 0 {
			_, err = to.Write(buffer[:n])
		}
		if err != nil {
			return
		}
	}
}

// faultFor returns the fault that bytes in one direction run into, if any.
func (l *Link) faultFor(responses bool) *fault {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.fault == nil || l.fault.mode == LoseResponses && !responses {
		return nil
	}
	l.fault.hit = true
	return l.fault
}
