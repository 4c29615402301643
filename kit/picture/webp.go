package picture

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	"io"
	"math"
	"slices"

	"golang.org/x/image/webp"
)

func inspectWebP(r *bufio.Reader) (l layout, err error) {
	header, err := r.Peek(30)
	if len(header) < 25 { // The smallest lossless file has 26 bytes.
		return l, err
	}
	config, err := webp.DecodeConfig(bytes.NewReader(header))
	if err != nil {
		return l, err
	}
	l = layout{size: image.Pt(config.Width, config.Height), bytesPerPixel: 11, decode: decodeWebP}
	end, animated := 8+int(little.Uint32(header[4:])), false
	err = skip(r, 12)
	for at := 12; at < end && err == nil; {
		if header, err = next(r, 8); err != nil {
			break
		}
		kind, length := string(header[:4]), int(little.Uint32(header[4:]))
		length = min(length+length%2, end-at-8)
		if l.lossless = l.lossless || kind == "VP8L"; kind == "ANMF" && !animated {
			animated, l.decode = true, firstFrame(at+8, length, l.size)
		}
		switch at += 8 + length; {
		case length < 0:
			return l, errors.New("its last chunk is incomplete")
		case kind == "EXIF":
			l.exif, err = readMetadata(r, length)
		case kind == "ICCP":
			l.profile, err = readMetadata(r, length)
		default:
			err = skip(r, length)
		}
	}
	return l, err
}

// firstFrame returns a decoder for an animation, which the library doesn't read. A frame has a header of its
// own and then the chunks of a still picture, so it is given to the library as one.
func firstFrame(offset, length int, canvas image.Point) func(io.Reader) (image.Image, error) {
	return func(r io.Reader) (image.Image, error) {
		frame := make([]byte, 16+4) // its header, and the name of its first chunk
		if _, err := io.CopyN(io.Discard, r, int64(offset)); err != nil {
			return nil, err
		} else if _, err := io.ReadFull(r, frame); err != nil {
			return nil, err
		}
		field := func(i int) int { return int(little.Uint32(frame[3*i:]) & 0xffffff) }
		corner := image.Pt(2*field(0), 2*field(1))
		if length < len(frame) || corner.X+field(2) >= canvas.X || corner.Y+field(3) >= canvas.Y {
			return nil, errors.New("its first frame is outside the picture")
		}
		flags := make([]byte, 4)
		if string(frame[16:]) == "ALPH" {
			flags[0] = 1 << 4
		}
		still := slices.Concat(little.AppendUint32([]byte("RIFF"), uint32(length+6)), []byte("WEBPVP8X\x0a\x00\x00\x00"), flags, frame[6:12], frame[16:])
		decoded, err := decodeWebP(io.MultiReader(bytes.NewReader(still), r))
		return moved(decoded, corner), err
	}
}

// moved changes where a decoded frame lies. The corner is even, so colour samples keep their pixels.
func moved(frame image.Image, corner image.Point) image.Image {
	switch f := frame.(type) {
	case *image.NRGBA:
		f.Rect = f.Rect.Add(corner)
	case *image.YCbCr:
		f.Rect = f.Rect.Add(corner)
	case *image.NYCbCrA:
		f.Rect = f.Rect.Add(corner)
	}
	return frame
}

// decodeWebP corrects the library's result. A lossy WebP has the levels of video, where black is 16 and
// white is 235, and package image takes them to go from 0 to 255.
func decodeWebP(r io.Reader) (image.Image, error) {
	decoded, err := webp.Decode(r)
	planes, lossy := decoded.(*image.YCbCr)
	if withAlpha, ok := decoded.(*image.NYCbCrA); ok {
		planes, lossy = &withAlpha.YCbCr, true
	}
	if lossy {
		stretch(planes.Y, 16, 0, 255.0/219)
		stretch(planes.Cb, 128, 128, 255.0/224)
		stretch(planes.Cr, 128, 128, 255.0/224)
	}
	return decoded, err
}

func stretch(plane []byte, from, to, factor float64) {
	var levels [256]byte
	for i := range levels {
		levels[i] = byte(max(0, min(255, math.Round((float64(i)-from)*factor+to))))
	}
	for i, level := range plane {
		plane[i] = levels[level]
	}
}
