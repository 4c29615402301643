package gateway

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"sync/atomic"
)

// goingAway is a WebSocket close frame with the code 1001 (RFC 6455, sections 5.2 and 7.4.1).
var goingAway = []byte{0x88, 2, 0x03, 0xE9}

// An upstreamSocket is the service's side of a proxied socket. If it ends with no close frame, because
// the instance died or this gateway is stopping, it adds one that says "going away". It tracks the
// frames' lengths, because a close frame may go only between two frames.
type upstreamSocket struct {
	io.WriteCloser
	frames *bufio.Reader
	left   uint64 // of the current frame
	closed bool

	refusal atomic.Pointer[string]
}

func newUpstreamSocket(service io.ReadWriteCloser) *upstreamSocket {
	return &upstreamSocket{WriteCloser: service, frames: bufio.NewReader(service)}
}

// refuse cuts the service off, and tells the client not to come back with the same token. The reason is short.
func (s *upstreamSocket) refuse(reason string) {
	if s.refusal.CompareAndSwap(nil, &reason) {
		_ = s.Close()
	}
}

func (s *upstreamSocket) closeFrame() []byte {
	if reason := s.refusal.Load(); reason != nil {
		return append([]byte{0x88, byte(2 + len(*reason)), 0x03, 0xF0}, *reason...) // 1008
	}
	return goingAway
}

// WriteTo and ReadFrom keep the proxy from giving each socket two buffers of 32 KiB.
func (s *upstreamSocket) WriteTo(client io.Writer) (int64, error) {
	return relay(client, s, s.frames.Size())
}

// Most clients send little, so only one that has sent 2 KiB gets a larger buffer.
func (s *upstreamSocket) ReadFrom(client io.Reader) (int64, error) {
	const little = 2 << 10
	first, err := relay(s.WriteCloser, io.LimitReader(client, little), 512)
	if err != nil || first < little {
		return first, err
	}
	rest, err := relay(s.WriteCloser, client, 8<<10)
	return first + rest, err
}

func relay(to io.Writer, from io.Reader, buffer int) (int64, error) {
	return io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, buffer))
}

func (s *upstreamSocket) Read(p []byte) (int, error) {
	if s.left == 0 {
		if err := s.startFrame(); err != nil {
			if s.closed {
				return 0, io.ErrClosedPipe // After io.EOF the proxy would wait for the client.
			}
			s.closed = true
			return copy(p, s.closeFrame()), nil
		}
	}
	n, err := s.frames.Read(p[:min(uint64(len(p)), s.left)])
	s.left -= uint64(n)
	// Whole frames that are already here go out in the same write.
	for err == nil && s.left == 0 && n < len(p) && s.frames.Buffered() >= maxHeader && s.startFrame() == nil {
		var more int
		more, err = s.frames.Read(p[n:][:min(uint64(len(p)-n), s.left)])
		n, s.left = n+more, s.left-uint64(more)
	}
	return n, err
}

// A server's frames have no mask, so a header is 2 bytes and up to 8 more of length.
const maxHeader = 10

func (s *upstreamSocket) startFrame() error {
	header, err := s.frames.Peek(2)
	if err != nil {
		return err
	}
	isClose := header[0]&0x0F == 0x8
	switch length := uint64(header[1] & 0x7F); length {
	case 126:
		if header, err = s.frames.Peek(4); err == nil {
			s.left = 4 + uint64(binary.BigEndian.Uint16(header[2:]))
		}
	case 127:
		if header, err = s.frames.Peek(maxHeader); err == nil {
			s.left = maxHeader + binary.BigEndian.Uint64(header[2:])&math.MaxInt64 // The top bit is never set.
		}
	default:
		s.left = 2 + length
	}
	s.closed = s.closed || isClose
	return err
}
