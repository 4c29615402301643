package picture

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"math"
)

const jpegQuality = 85

// encode makes a PNG of a picture with transparency. It also does so for one that was lossless, if the PNG
// is small, as that of a screenshot or a drawing is. All else becomes a JPEG.
func encode(img *image.RGBA, wasLossless bool) (Rendition, error) {
	r := Rendition{Width: img.Rect.Dx(), Height: img.Rect.Dy()}
	out := boundedBuffer{limit: math.MaxInt}
	opaque := img.Opaque()
	if opaque {
		out.limit = 64<<10 + r.Width*r.Height/4
	}
	if !opaque || wasLossless {
		if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img); !errors.Is(err, errFull) {
			r.Data = out.content.Bytes()
			return r, err
		}
		out.content.Reset()
	}
	err := jpeg.Encode(&out.content, img, &jpeg.Options{Quality: jpegQuality})
	r.Data = out.content.Bytes()
	return r, err
}

var errFull = errors.New("the buffer is full")

type boundedBuffer struct {
	content bytes.Buffer
	limit   int
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.content.Len()+len(p) > b.limit {
		return 0, errFull
	}
	return b.content.Write(p)
}
