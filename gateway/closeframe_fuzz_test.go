package gateway

import (
	"bytes"
	"encoding/binary"
	"io"
	"testing"
)

// A slowReader gives out its bytes a few at a time.
type slowReader struct {
	io.WriteCloser
	from io.Reader
	most int
}

func (d slowReader) Read(p []byte) (int, error) { return d.from.Read(p[:min(len(p), d.most)]) }

// frameOf returns a frame of each of the three forms of length, or a close frame.
func frameOf(kind byte) []byte {
	size := int(kind >> 2)
	var header []byte
	switch kind & 3 {
	case 0:
		header = []byte{0x81, byte(size)}
	case 1:
		size += 126
		header = binary.BigEndian.AppendUint16([]byte{0x81, 126}, uint16(size))
	case 2:
		size += 1 << 16
		header = binary.BigEndian.AppendUint64([]byte{0x82, 127}, uint64(size))
	case 3:
		return []byte{0x88, 2, 0x03, 0xE8}
	}
	return append(header, bytes.Repeat([]byte{0x88}, size)...) // Its content looks like close frames.
}

// However a service's frames arrive and wherever they break off, the client gets them unchanged, and
// "going away" if and only if there is a place for it and no close frame came first.
func FuzzCloseFrame(f *testing.F) {
	for _, lost := range []uint32{0, 1, 5, 6, 7, 200} {
		f.Add([]byte{1, 2, 20}, lost, uint16(4095))
		f.Add([]byte{20, 3}, lost, uint16(0))
		f.Add([]byte{0, 0, 1}, 124+lost, uint16(2))
	}
	f.Fuzz(func(t *testing.T, kinds []byte, lost uint32, pace uint16) {
		var frames [][]byte
		for _, kind := range kinds[:min(len(kinds), 8)] {
			frames = append(frames, frameOf(kind))
		}
		sent := bytes.Join(frames, nil)
		sent = sent[:max(0, len(sent)-int(lost))]

		var want []byte
		closed, halfway := false, false
		for _, frame := range frames {
			arrived := frame[:min(len(frame), len(sent)-len(want))]
			if header := map[byte]int{126: 2, 127: 8}[frame[1]] + 2; len(arrived) < header {
				break // Part of a header is held back.
			}
			want, closed, halfway = append(want, arrived...), closed || frame[0] == 0x88, len(arrived) < len(frame)
		}
		if !closed && !halfway {
			want = append(want, goingAway...)
		}

		if got := relayed(sent, pace); !bytes.Equal(got, want) {
			t.Errorf("got %d bytes that end in %x; want %d that end in %x", len(got), got[max(0, len(got)-8):], len(want), want[max(0, len(want)-8):])
		}
	})
}

// Bytes that are no frames at all pass unchanged too, but for the end.
func FuzzCloseFrameOnAnyBytes(f *testing.F) {
	f.Add([]byte("\x81\x02hi\x81"), uint16(0))
	f.Add([]byte("\x82\x7f\xff\xff\xff\xff\xff\xff\xff\xf6 a length that wraps around to 0"), uint16(4095))
	f.Fuzz(func(t *testing.T, sent []byte, pace uint16) {
		got := relayed(sent, pace)
		if !bytes.Equal(got, sent) {
			got = bytes.TrimSuffix(got, goingAway)
		}
		if !bytes.HasPrefix(sent, got) || len(sent)-len(got) >= maxHeader {
			t.Errorf("%x became %x", sent, got)
		}
	})
}

// relayed also stops at a read that makes no progress, on which the proxy would spin.
func relayed(sent []byte, pace uint16) (got []byte) {
	f := newUpstreamSocket(slowReader{from: bytes.NewReader(sent), most: int(pace) + 1})
	for buffer := make([]byte, 32<<10); ; {
		n, err := f.Read(buffer)
		if got = append(got, buffer[:n]...); err != nil || n == 0 {
			return got
		}
	}
}
