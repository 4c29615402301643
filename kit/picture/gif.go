package picture

import (
	"bufio"
	"errors"
	"image"
	"image/gif"
	"io"
)

// inspectGIF goes through all frames, since the decoder reads only the first and would miss a cut after it.
func inspectGIF(r *bufio.Reader) (l layout, err error) {
	const extension, frame = '!', ','
	header, err := next(r, 13)
	if err != nil {
		return l, err
	}
	l = layout{size: image.Pt(int(little.Uint16(header[6:])), int(little.Uint16(header[8:]))), bytesPerPixel: 2, lossless: true, decode: gif.Decode}
	for err = skip(r, paletteSize(header[10])); err == nil; {
		switch kind, end := r.ReadByte(); {
		case errors.Is(end, io.EOF): // Some programs leave out the trailer.
			return l, nil
		case kind == extension:
			err = skip(r, 1)
		case kind == frame:
			if header, err = next(r, 9); err == nil {
				err = skip(r, paletteSize(header[8])+1)
			}
		default:
			return l, end
		}
		for length := byte(1); length > 0 && err == nil; {
			if length, err = r.ReadByte(); err == nil {
				err = skip(r, int(length))
			}
		}
	}
	return l, err
}

func paletteSize(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}
