package cassandra

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocql/gocql"
)

// A dialer notes when each node last sent anything. That tells a busy node, which is slow with each
// query but keeps answering, from one that is frozen or cut off.
type dialer struct {
	gocql.Dialer
	heard sync.Map // of *atomic.Pointer[time.Time], by address
}

func (d *dialer) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	conn, err := d.Dialer.DialContext(ctx, network, addr)
	if err != nil {
		return nil, err
	}
	return heardConn{conn, d.lastHeard(addr)}, nil
}

func (d *dialer) lastHeard(addr string) *atomic.Pointer[time.Time] {
	last, _ := d.heard.LoadOrStore(addr, new(atomic.Pointer[time.Time]))
	return last.(*atomic.Pointer[time.Time])
}

// silence returns for how long a node has sent nothing, or atMost if that is less.
func (d *dialer) silence(node *gocql.HostInfo, atMost time.Duration) time.Duration {
	if last := d.lastHeard(node.ConnectAddressAndPort()).Load(); last != nil {
		return min(time.Since(*last), atMost)
	}
	return atMost
}

type heardConn struct {
	net.Conn
	last *atomic.Pointer[time.Time]
}

func (c heardConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.last.Store(new(time.Now()))
	}
	return n, err
}
