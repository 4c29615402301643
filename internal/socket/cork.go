package socket

import (
	"bufio"
	"net"
	"net/http"
	"sync/atomic"
)

const corkBytes = 32 << 10

// A cork gathers frames while more are about to follow. The library would make a system call for each,
// which costs more than all else that a replay does.
type cork struct {
	conn net.Conn
	more atomic.Bool
	held []byte // The library writes one frame at a time.
}

func (c *cork) Write(p []byte) (int, error) {
	if c.held == nil && !c.more.Load() {
		return c.conn.Write(p)
	}
	if c.held == nil {
		c.held = make([]byte, 0, corkBytes)
	}
	if c.held = append(c.held, p...); c.more.Load() && len(c.held)+len(p) < corkBytes {
		return len(p), nil
	}
	_, err := c.conn.Write(c.held)
	c.held = nil
	return len(p), err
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
