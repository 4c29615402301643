package socket

import (
	"context"
	"time"
)

// A peer is dropped when it has shown no sign of reading for [patience]. One sign is a pong, however late.
// The other is a write that had to wait and then went through.
//
// The library's own pings and pongs close the socket if a write keeps them waiting for five seconds, which
// any slow reader causes. So they are written here.
const (
	pingInterval = 15 * time.Second
	patience     = 2 * pingInterval

	// pingSpacing is how many bytes of a backlog lie between two pings. Buffers on the way hold megabytes,
	// so a ping that is sent behind them reaches a slow reader far too late.
	pingSpacing = 8 << 10
)

// The first byte of each control frame (RFC 6455, section 5.2).
const (
	closeFrame = 0x88
	pingFrame  = 0x89
	pongFrame  = 0x8A
)

var ping = controlFrame(pingFrame, nil)

func controlFrame(kind byte, payload []byte) []byte {
	return append([]byte{kind, byte(len(payload))}, payload...)
}

// pingAndPong writes both, until ctx ends or a write fails. Then no pong comes, and the read ends the socket.
func (c *Conn) pingAndPong(ctx context.Context) {
	ticker := time.NewTicker(pingInterval)
	defer ticker.Stop()
	for err := error(nil); err == nil; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			err = c.writeControl(ping)
		case pong := <-c.pongs:
			err = c.writeControl(pong)
		}
	}
}

func (c *Conn) writeControl(frame []byte) error {
	defer c.takeTurn()()
	_, err := c.cork.flush(frame)
	return err
}

func (c *Conn) onPing(_ context.Context, payload []byte) (libraryAnswers bool) {
	replace(c.pongs, controlFrame(pongFrame, payload)) // Only the latest needs an answer.
	return false
}

func (c *Conn) onPong(context.Context, []byte) { c.cork.spare() }
