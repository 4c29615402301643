package presence

import "github.com/chirper/chirper/internal/socket"

type conn struct{ *socket.Conn }

func (conn) Silent() bool { return false }
