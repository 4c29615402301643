package picture

import (
	"image"
	"image/draw"
)

// shrink returns the part of src from the origin to size, scaled down to fit into a square. Each new pixel
// is the average of the area that it covers.
//
// It converts one row at a time. The scalers of golang.org/x/image keep 32 bytes for each row of the original
// and column of the result, which is 200 MB for a phone's photo.
func shrink(src image.Image, size image.Point, side int) *image.RGBA {
	longer := max(size.X, size.Y, side)
	scale := func(n int) int { return max(1, (n*side+longer/2)/longer) }
	dst := image.NewRGBA(image.Rect(0, 0, scale(size.X), scale(size.Y)))
	if dst.Rect.Size() == size {
		draw.Draw(dst, dst.Rect, src, image.Point{}, draw.Src)
		return dst
	}

	row, rowNumber := image.NewRGBA(image.Rect(0, 0, size.X, 1)), -1
	sums := make([]uint32, len(row.Pix)) // of the rows that one new row covers
	columns, toAverage := coverage(size.X, dst.Rect.Dx()), 1/float32(size.X)/float32(size.Y)
	for y, rows := range coverage(size.Y, dst.Rect.Dy()) {
		clear(sums)
		for _, part := range rows {
			if rowNumber != part.index {
				rowNumber = part.index
				clear(row.Pix) // An animation's frame may cover only some of it.
				draw.Draw(row, row.Rect, src, image.Pt(0, rowNumber), draw.Src)
			}
			addTo(sums, row.Pix, part.weight)
		}
		for x, parts := range columns {
			var r, g, b, a float32
			for _, part := range parts {
				sum, weight := (*[4]uint32)(sums[4*part.index:]), float32(part.weight)*toAverage
				r, g, b, a = r+float32(sum[0])*weight, g+float32(sum[1])*weight, b+float32(sum[2])*weight, a+float32(sum[3])*weight
			}
			*(*[4]byte)(dst.Pix[y*dst.Stride+4*x:]) = [4]byte{byte(r + 0.5), byte(g + 0.5), byte(b + 0.5), byte(a + 0.5)}
		}
	}
	return dst
}

func addTo(sums []uint32, row []byte, weight uint32) {
	for i, level := range row[:len(sums)] {
		sums[i] += uint32(level) * weight
	}
}

// A part is how much of an old row or column goes into a new one.
type part struct {
	index  int
	weight uint32
}

// coverage returns the parts of each of the new rows or columns. The weights of each add up to old.
func coverage(old, fewer int) [][]part {
	parts := make([][]part, fewer)
	for i := range parts {
		from, to := i*old, (i+1)*old // On this scale, an old one is fewer long.
		for index := from / fewer; index*fewer < to; index++ {
			parts[i] = append(parts[i], part{index, uint32(min(to, (index+1)*fewer) - max(from, index*fewer))})
		}
	}
	return parts
}
