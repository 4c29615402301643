package socket

import "context"

// Ping waits until the peer answers a ping, or the socket closes. Only an answer shows that the peer
// is there: a write also succeeds when it goes into a buffer that nobody will read.
func (c *Conn) Ping() error { return c.ws.Ping(context.Background()) }
