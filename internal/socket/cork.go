package socket

import (
	"bufio"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

const (
	corkBytes    = 32 << 10
	closeFrame   = 0x88 // its first byte
	writeTimeout = 30 * time.Second
	blocked      = 50 * time.Millisecond // A write that takes longer did not just go into a buffer.
)

// A cork gathers frames while more are about to follow. The library would make a system call for each,
// which costs more than all else that a replay does.
type cork struct {
	conn     net.Conn
	more     atomic.Bool
	madeRoom atomic.Bool // the peer read while a write was waiting for it
	held     []byte      // The library writes one frame at a time.
}

func (c *cork) Write(p []byte) (int, error) {
	more := c.more.Load() && p[0] != closeFrame // Nothing follows that.
	if c.held == nil && !more {
		return c.flush(p)
	}
	if c.held == nil {
		c.held = make([]byte, 0, corkBytes)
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
	_ = c.conn.SetWriteDeadline(begun.Add(writeTimeout)) // If the connection is closed, the write says so.
	n, err := c.conn.Write(p)
	if err == nil && time.Since(begun) > blocked {
		c.madeRoom.Store(true)
	}
	return n, err
}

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
