// Package machine is where a process reads the time of day and reaches the network. A simulation runs many
// processes in one, and gives each a clock and a network of its own through this package.
package machine

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// MaxSkew is the most by which two machines' clocks are expected to differ.
const MaxSkew = time.Minute

// A Simulated machine takes the real one's place for some goroutines.
type Simulated interface {
	http.RoundTripper
	Now() time.Time
	Dial(ctx context.Context, addr string) (net.Conn, error)
}

var finder atomic.Pointer[func() Simulated]

// Simulate sets the function that returns the calling goroutine's machine, or nil for the real one.
func Simulate(find func() Simulated) { finder.Store(&find) }

func simulated() Simulated {
	if find := finder.Load(); find != nil {
		return (*find)()
	}
	return nil
}

// Now is for a time that is stored, sent, or compared with such a time. It may jump, and differs between
// machines. To measure how long something takes, use [time.Now].
func Now() time.Time {
	if m := simulated(); m != nil {
		return m.Now()
	}
	return time.Now()
}

// Dialer returns a function that opens connections, for an [http.Transport].
func Dialer(timeout time.Duration) func(ctx context.Context, network, addr string) (net.Conn, error) {
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		if m := simulated(); m != nil {
			return m.Dial(ctx, addr)
		}
		return new(net.Dialer).DialContext(ctx, network, addr)
	}
}

// Transport is for a pool of connections that a package shares, since simulated processes must not share one.
type Transport struct{ Real http.RoundTripper }

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if m := simulated(); m != nil {
		return m.RoundTrip(r)
	}
	return t.Real.RoundTrip(r)
}
