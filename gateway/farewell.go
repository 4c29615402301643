package gateway

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
)

// goingAway is a WebSocket close frame with the code 1001 (RFC 6455, sections 5.2 and 7.4.1).
var goingAway = []byte{0x88, 2, 0x03, 0xE9}

// A farewell is the service's side of a proxied socket. If that ends with no close frame, because the
// instance died or this gateway is stopping, the client still gets "going away". To know where a frame
// may be put, it follows the frames' lengths.
type farewell struct {
	io.WriteCloser
	frames *bufio.Reader
	left   uint64 // of the current frame
	closed bool
}

func newFarewell(service io.ReadWriteCloser) *farewell {
	return &farewell{WriteCloser: service, frames: bufio.NewReader(service)}
}

// WriteTo and ReadFrom keep the proxy from giving each socket two buffers of 32 KiB.
func (f *farewell) WriteTo(client io.Writer) (int64, error) { return relay(client, f, f.frames.Size()) }

func (f *farewell) ReadFrom(client io.Reader) (int64, error) {
	return relay(f.WriteCloser, client, 512)
}

func relay(to io.Writer, from io.Reader, buffer int) (int64, error) {
	return io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, buffer))
}

func (f *farewell) Read(p []byte) (int, error) {
	if f.left == 0 {
		if err := f.startFrame(); err != nil {
			if f.closed {
				return 0, io.ErrClosedPipe // After io.EOF the proxy would wait for the client.
			}
			f.closed = true
			return copy(p, goingAway), nil
		}
	}
	n, err := f.frames.Read(p[:min(uint64(len(p)), f.left)])
	f.left -= uint64(n)
	// Whole frames that are already here go out in the same write.
	for err == nil && f.left == 0 && n < len(p) && f.frames.Buffered() >= maxHeader && f.startFrame() == nil {
		var more int
		more, err = f.frames.Read(p[n:][:min(uint64(len(p)-n), f.left)])
		n, f.left = n+more, f.left-uint64(more)
	}
	return n, err
}

// A server's frames have no mask, so a header is 2 bytes and up to 8 more of length.
const maxHeader = 10

func (f *farewell) startFrame() error {
	header, err := f.frames.Peek(2)
	if err != nil {
		return err
	}
	isClose := header[0]&0x0F == 0x8
	switch length := uint64(header[1] & 0x7F); length {
	case 126:
		if header, err = f.frames.Peek(4); err == nil {
			f.left = 4 + uint64(binary.BigEndian.Uint16(header[2:]))
		}
	case 127:
		if header, err = f.frames.Peek(maxHeader); err == nil {
			f.left = maxHeader + binary.BigEndian.Uint64(header[2:])&math.MaxInt64 // The top bit is never set.
		}
	default:
		f.left = 2 + length
	}
	f.closed = f.closed || isClose
	return err
}
