package cassandra

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocql/gocql"
)

// A dialer makes the driver's connections, and keeps what the driver forgets: how each node was reached,
// when it last sent anything, and why the last connection failed.
type dialer struct {
	gocql.Dialer
	config Config

	names     sync.Map // the URL's hosts, by the IP addresses that they have had
	forwarded sync.Map // a host of the URL with its port, by the id of the node behind it
	heard     sync.Map // of *atomic.Pointer[time.Time], by the address that the driver has for a node
	failure   atomic.Pointer[error]
}

// DialHost implements [gocql.HostDialer].
func (d *dialer) DialHost(ctx context.Context, node *gocql.HostInfo) (*gocql.DialedHost, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn, err := d.DialContext(ctx, "tcp", d.route(node))
	if err != nil {
		return nil, err
	}
	conn = heardConn{conn, d.lastHeard(node)}
	if d.config.tls {
		if conn, err = d.config.secure(ctx, conn, node, d.nameOf(node)); err != nil {
			return nil, err
		}
	}
	return &gocql.DialedHost{Conn: conn, DisableCoalesce: true}, nil
}

// route returns where to dial a node. After a lost connection the driver moves to the address that the node
// advertises, which behind a forwarded port leads nowhere. So such a node keeps the way that led to it.
func (d *dialer) route(node *gocql.HostInfo) string {
	ip := node.ConnectAddress()
	if node.HostID() == "" { // It is a host of the URL, and is yet to say which node it is.
		name, _, _ := net.SplitHostPort(node.HostnameAndPort())
		d.names.Store(ip.String(), name)
	} else if name := d.nameOf(node); name != "" && !ip.Equal(node.RPCAddress()) {
		d.forwarded.Store(node.HostID(), net.JoinHostPort(name, strconv.Itoa(node.Port())))
	} else if addr, found := d.forwarded.Load(node.HostID()); found {
		return addr.(string)
	}
	return node.ConnectAddressAndPort()
}

// nameOf returns the host of the URL that has a node's address, if any.
func (d *dialer) nameOf(node *gocql.HostInfo) string {
	value, _ := d.names.Load(node.ConnectAddress().String())
	name, _ := value.(string)
	return name
}

// ObserveConnect implements [gocql.ConnectObserver].
func (d *dialer) ObserveConnect(c gocql.ObservedConnect) { d.failure.Store(&c.Err) }

// explain adds the cause to the driver's errors that say only that it has no connection.
func (d *dialer) explain(err error) error {
	if cause := d.failure.Load(); cause != nil && *cause != nil && (errors.Is(err, gocql.ErrNoConnections) || errors.Is(err, gocql.ErrNoConnectionsStarted)) {
		return fmt.Errorf("%w: %w", err, *cause)
	}
	return err
}

func (d *dialer) lastHeard(node *gocql.HostInfo) *atomic.Pointer[time.Time] {
	last, _ := d.heard.LoadOrStore(node.ConnectAddressAndPort(), new(atomic.Pointer[time.Time]))
	return last.(*atomic.Pointer[time.Time])
}

// silence returns for how long a node has sent nothing, or atMost if that is less. That tells a busy node,
// which is slow with each query but keeps answering, from one that is frozen or cut off.
func (d *dialer) silence(node *gocql.HostInfo, atMost time.Duration) time.Duration {
	if last := d.lastHeard(node).Load(); last != nil {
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
