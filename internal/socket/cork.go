package socket

import (
	"bufio"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"
)

const (
	corkBytes = 32 << 10
	blocked   = 50 * time.Millisecond // A write that takes longer did not just go into a buffer.
)

// A cork gathers frames while more are about to follow. The library would make a system call for each,
// which costs more than all else that a replay does.
type cork struct {
	conn      net.Conn
	more      atomic.Bool
	pingFirst atomic.Bool // It is set between frames, so the next write starts one.
	held      []byte      // The library writes one frame at a time.
}

func (c *cork) Write(p []byte) (int, error) {
	more := c.more.Load() && p[0] != closeFrame // Nothing follows that.
	if c.pingFirst.Swap(false) {
		c.held = append(c.held, ping...)
	}
	if c.held == nil && !more {
		return c.flush(p)
	}
	if more {
		c.held = slices.Grow(c.held, max(0, corkBytes-len(c.held)))
	}
	if c.held = append(c.held, p...); more && len(c.held)+len(p) < corkBytes {
		return len(p), nil
	}
	_, err := c.flush(c.held)
	c.held = nil
	return len(p), err
}

func (c *cork) flush(p []byte) (int, error) {
	begun := time.Now()
	_ = c.conn.SetWriteDeadline(begun.Add(patience)) // If the connection is closed, the write says so.
	n, err := c.conn.Write(p)
	if err == nil && time.Since(begun) > blocked {
		c.spare()
	}
	return n, err
}

// spare gives the peer more time, also for a write that is waiting.
func (c *cork) spare() { _ = c.conn.SetDeadline(time.Now().Add(patience)) }

// corking puts a cork into the connection that an upgrade takes over.
type corking struct {
	http.ResponseWriter
	cork *cork
}

func (c corking) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(c.ResponseWriter).Hijack()
	if err == nil {
		c.cork.conn = conn
		buffers.Writer.Reset(c.cork)
	}
	return conn, buffers, err
}
