package socket

import (
	"context"
	"encoding/json"

	"github.com/coder/websocket"
	fastjson "github.com/segmentio/encoding/json"
)

// Send writes v as one frame, and waits while the peer is slow.
func (c *Conn) Send(v any) error {
	return c.writeEach(1, func(int) ([]byte, error) { return json.Marshal(v) })
}

// SendEncoded writes frames that are JSON already, in few system calls.
func (c *Conn) SendEncoded(frames [][]byte) error {
	return c.writeEach(len(frames), func(i int) ([]byte, error) { return frames[i], nil })
}

// SendBacklog writes a frame for each value, with pings among them by which a slow reader shows that it
// is still reading. It is for a socket that stays open: a pong that met a closed one would reset it, and
// lose what is still on its way. Its faster encoder needs a T that embeds no pointer, and doesn't check
// that a [json.RawMessage] in it is valid.
func SendBacklog[T any](c *Conn, values []T) error {
	var frame []byte
	return c.writeEach(len(values), func(i int) (_ []byte, err error) {
		frame, err = fastjson.Append(frame[:0], &values[i], fastjson.EscapeHTML|fastjson.TrustRawMessage)
		if c.unpinged += len(frame); c.unpinged > pingSpacing {
			c.unpinged = len(frame)
			c.cork.pingFirst.Store(true)
		}
		return frame, err
	})
}

func (c *Conn) writeEach(n int, encode func(i int) ([]byte, error)) error {
	defer c.takeTurn()()
	defer c.cork.more.Store(false)
	for i := range n {
		frame, err := encode(i)
		if err != nil {
			return err
		}
		c.cork.more.Store(i < n-1)
		// Not the handler's context: one that ends during a write drops the socket with no close frame.
		if err := c.ws.Write(context.Background(), websocket.MessageText, frame); err != nil {
			return err
		}
	}
	return nil
}

// takeTurn waits until nobody else writes, so that a ping never lands inside a frame.
func (c *Conn) takeTurn() (done func()) {
	c.turn <- struct{}{}
	return func() { <-c.turn }
}
