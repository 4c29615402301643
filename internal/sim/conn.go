package sim

import (
	"bytes"
	"io"
	"net"
	"os"
	"syscall"
	"time"
)

// A conn is one end of a connection. As in TCP, bytes arrive in order or not at all. Its buffer has no limit, so a
// write never waits.
type conn struct {
	owner  *process
	peer   *conn
	dialed bool // this end opened it
	spared bool // by all faults

	inbox    []packet
	deadline time.Time
	err      error // of every read and write, from now on
	lost     bool  // the peer gets nothing more
	changed  chan struct{}
	timer    *time.Timer
}

// A packet is one write, or the end of the connection.
type packet struct {
	data    []byte
	end     error
	arrives time.Time
	heldBy  []chan struct{} // it arrives only when these are closed
}

func newConn(owner *process, spared bool) *conn {
	c := &conn{owner: owner, spared: spared, changed: make(chan struct{}, 1), timer: time.NewTimer(time.Hour)}
	owner.conns[c] = true
	return c
}

func (c *conn) Read(into []byte) (int, error) {
	mu := &c.owner.world.mu
	mu.Lock()
	defer mu.Unlock()
	for {
		now, wakeAt, held := time.Now(), c.deadline, c.owner.thawed
		switch {
		case c.err != nil:
			return 0, c.err
		case !c.deadline.IsZero() && !now.Before(c.deadline):
			return 0, os.ErrDeadlineExceeded
		case held != nil || len(c.inbox) == 0:
		case len(c.inbox[0].heldBy) > 0:
			held = c.inbox[0].heldBy[0]
		case !now.Before(c.inbox[0].arrives):
			return c.take(into)
		case wakeAt.IsZero() || c.inbox[0].arrives.Before(wakeAt):
			wakeAt = c.inbox[0].arrives
		}
		mu.Unlock()
		released := c.wait(wakeAt, held)
		if mu.Lock(); released && len(c.inbox) > 0 && len(c.inbox[0].heldBy) > 0 && c.inbox[0].heldBy[0] == held {
			c.inbox[0].heldBy = c.inbox[0].heldBy[1:]
		}
	}
}

func (c *conn) wait(until time.Time, held chan struct{}) (released bool) {
	var due <-chan time.Time
	if !until.IsZero() {
		c.timer.Reset(time.Until(until))
		due = c.timer.C
	}
	select {
	case <-held:
		return true
	case <-c.changed:
	case <-due:
	}
	return false
}

func (c *conn) take(into []byte) (int, error) {
	first := &c.inbox[0]
	if first.end != nil {
		return 0, first.end
	}
	n := copy(into, first.data)
	if first.data = first.data[n:]; len(first.data) == 0 {
		c.inbox = c.inbox[1:]
	}
	return n, nil
}

func (c *conn) Write(data []byte) (int, error) {
	c.owner.world.mu.Lock()
	defer c.owner.world.mu.Unlock()
	if c.err != nil {
		return 0, c.err
	}
	c.send(packet{data: bytes.Clone(data)})
	return len(data), nil
}

func (c *conn) receive(p packet) {
	if c.err == nil {
		c.inbox = append(c.inbox, p)
		c.wake()
	}
}

func (c *conn) wake() {
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

func (c *conn) Close() error {
	c.owner.world.mu.Lock()
	defer c.owner.world.mu.Unlock()
	c.close()
	return nil
}

func (c *conn) close() {
	if c.err == nil {
		c.send(packet{end: io.EOF})
	}
	c.fail(net.ErrClosed)
}

func (c *conn) reset() { c.fail(syscall.ECONNRESET) }

func (c *conn) fail(err error) {
	c.err, c.inbox = err, nil
	delete(c.owner.conns, c)
	c.wake()
}

func (c *conn) SetReadDeadline(t time.Time) error {
	c.owner.world.mu.Lock()
	defer c.owner.world.mu.Unlock()
	c.deadline = t
	c.wake()
	return nil
}

func (c *conn) SetDeadline(t time.Time) error    { return c.SetReadDeadline(t) }
func (c *conn) SetWriteDeadline(time.Time) error { return nil }
func (c *conn) LocalAddr() net.Addr              { return &net.TCPAddr{IP: net.IPv6loopback} }
func (c *conn) RemoteAddr() net.Addr             { return c.LocalAddr() }
