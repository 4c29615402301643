// Package picture turns a file that a person uploads into pictures that are safe to serve: upright, in
// sRGB, of a bounded size, and encoded anew from the pixels alone, so that no metadata is left.
//
// It takes JPEG, PNG, WebP and GIF, and goes by a file's content. Of an animation it keeps the first frame.
// Its errors are problems that are fit to show to whoever sent the file.
package picture

import (
	"bufio"
	"context"
	"errors"
	"image"
	"io"

	"github.com/chirper/chirper/kit"
)

const (
	maxPixels = 50_000_000
	maxMemory = 860_000_000 // bytes that rendering one file may need
	maxSide   = 1<<16 - 1   // as in JPEG and GIF. Decoders hold whole rows, so a longer one would cost too much
)

// A File is a picture whose header has been checked. It holds none of the pixels.
type File struct {
	// Memory is about how many bytes Render needs at its peak.
	Memory int64

	content *io.SectionReader
	format  format
}

// A layout is what a file says of itself, apart from its pixels.
type layout struct {
	size          image.Point
	bytesPerPixel float64 // that its decoder allocates
	lossless      bool
	exif, profile []byte // the profile is an ICC colour profile
	decode        func(io.Reader) (image.Image, error)
}

// Open checks a file against the limits without decoding it.
func Open(content *io.SectionReader) (*File, error) {
	format, err := sniff(content)
	if err != nil {
		return nil, err
	}
	f := &File{content: content, format: format}
	l, err := format.inspect(f.reader(context.Background()))
	pixels := int64(l.size.X) * int64(l.size.Y)
	f.Memory = int64(float64(pixels)*l.bytesPerPixel) + 12*min(pixels, 2048*2048) // The rest is for the results.
	switch {
	case pixels > maxPixels || max(l.size.X, l.size.Y) > maxSide:
		return nil, kit.TooLarge.Errorf("the picture has %d × %d pixels, and the limit is %d megapixels and %d on a side: scale it down",
			l.size.X, l.size.Y, maxPixels/1_000_000, maxSide)
	case err != nil:
		return nil, format.refusal(err)
	case pixels <= 0:
		return nil, format.refusal(errors.New("it has no pixels"))
	case f.Memory > maxMemory:
		return nil, kit.TooLarge.Errorf("this kind of %s needs too much memory at %d × %d pixels: scale it down, or save it without the progressive option",
			format.name, l.size.X, l.size.Y)
	}
	return f, nil
}

// A Rendition is a picture as it is served.
type Rendition struct {
	Width, Height int
	Data          []byte // a JPEG or a PNG
}

// Render returns a rendition for each of the sides, which go from large to small, and from 2,048 at most.
// Each fits into a square of that side. None is larger than the original.
func (f *File) Render(ctx context.Context, sides ...int) ([]Rendition, error) {
	l, err := f.format.inspect(f.reader(ctx))
	var decoded image.Image
	if err == nil {
		decoded, err = l.decode(f.reader(ctx))
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, f.format.refusal(err)
	}

	// It is made small first, so that the other steps have less to do.
	small := inSRGB(decoded, l.profile, func(raw image.Image) *image.RGBA { return shrink(raw, l.size, sides[0]) })
	small = upright(small, orientation(l.exif))
	renditions := make([]Rendition, len(sides))
	for i, side := range sides {
		if i > 0 {
			small = shrink(small, small.Rect.Size(), side)
		}
		if renditions[i], err = encode(small, l.lossless); err != nil {
			return nil, err
		}
	}
	return renditions, nil
}

// reader reads the file from its start. It fails once ctx has ended, which is the only way to stop a decoder.
func (f *File) reader(ctx context.Context) *bufio.Reader {
	return bufio.NewReaderSize(cancellable{ctx, io.NewSectionReader(f.content, 0, f.content.Size())}, 64<<10)
}

type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
