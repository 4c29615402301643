package sim

import (
	"context"
	"fmt"
	"net"
	"strings"
	"syscall"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/proxy"
)

const (
	// operatorPrefix before an address gives a connection that no fault touches.
	operatorPrefix = "operator."

	latency = 200 * time.Microsecond // the least; the most is five times that
)

// address has a port that can't exist, so a real dialer would refuse it before it looked up the name.
func address(service string, number, generation int) string {
	return fmt.Sprintf("%s-%d:%d", service, number, 100000+generation)
}

// A listener is a [net.Listener], and its own address.
type listener struct {
	*process
	address string
	backlog chan *conn
	closed  bool
}

// listen takes the address from any process that has it.
func (p *process) listen(address string) *listener {
	l := &listener{process: p, address: address, backlog: make(chan *conn, 1024)}
	p.world.listeners[address] = l
	return l
}

func (l *listener) Addr() net.Addr  { return l }
func (l *listener) Network() string { return "simulated" }
func (l *listener) String() string  { return l.address }

func (l *listener) Accept() (net.Conn, error) {
	if c, open := <-l.backlog; open {
		return c, nil
	}
	return nil, net.ErrClosed
}

func (l *listener) Close() error {
	l.world.mu.Lock()
	defer l.world.mu.Unlock()
	l.close()
	return nil
}

func (l *listener) close() {
	if l.closed {
		return
	}
	l.closed = true
	close(l.backlog)
	for c := range l.backlog {
		c.close()
	}
}

func (p *process) dialContext(ctx context.Context, _, address string) (net.Conn, error) {
	return p.Dial(ctx, address)
}

// Dial implements [machine.Simulated].
func (p *process) Dial(_ context.Context, address string) (net.Conn, error) {
	time.Sleep(latency)
	p.awake()
	w := p.world
	w.mu.Lock()
	defer w.mu.Unlock()
	address, spared := strings.CutPrefix(address, operatorPrefix)
	l := w.listeners[address]
	if p.dead || l == nil || l.closed || len(l.backlog) == cap(l.backlog) || !spared && w.faultBetween(proxy.Cut, p.name, l.name) != nil {
		return nil, fmt.Errorf("dial %s: %w", address, syscall.ECONNREFUSED)
	}
	client, server := newConn(p, spared), newConn(l.process, spared)
	client.peer, server.peer, client.dialed = server, client, true
	l.backlog <- server
	return client, nil
}

// cut resets the connections that were opened along a link.
func (w *world) cut(f *fault) {
	for _, p := range w.processes {
		for c := range p.conns {
			if c.dialed && !c.spared && f.covers(p.name, c.peer.owner.name) {
				f.hit = true
				c.reset()
				c.peer.reset()
			}
		}
	}
}
