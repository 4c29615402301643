package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
)

var exifPrefix = []byte("Exif\x00\x00")

// orientation returns the one tag of EXIF data that changes how a picture looks: from 1, which is upright, to 8.
func orientation(exif []byte) int {
	const orientationTag, entrySize = 0x0112, 12
	tiff := bytes.TrimPrefix(exif, exifPrefix) // It belongs only in JPEG, but some programs put it everywhere.
	if len(tiff) < 8 {
		return 1
	}
	var order binary.ByteOrder = big
	if tiff[0] == 'I' {
		order = little
	}
	directory := tiff[min(uint32(len(tiff)), order.Uint32(tiff[4:])):]
	if len(directory) < 2 {
		return 1
	}
	entries := directory[2:min(len(directory), 2+entrySize*int(order.Uint16(directory)))]
	for entry := range slices.Chunk(entries, entrySize) {
		if len(entry) == entrySize && order.Uint16(entry) == orientationTag {
			return int(order.Uint16(entry[8:]))
		}
	}
	return 1
}

// turns say how to find an upright picture's pixel in the stored one, for each orientation that is not upright.
var turns = map[int]struct{ swapAxes, flipX, flipY bool }{
	2: {flipX: true},
	3: {flipX: true, flipY: true},
	4: {flipY: true},
	5: {swapAxes: true},
	6: {swapAxes: true, flipY: true},
	7: {swapAxes: true, flipX: true, flipY: true},
	8: {swapAxes: true, flipX: true},
}

func upright(stored *image.RGBA, orientation int) *image.RGBA {
	turn, needed := turns[orientation]
	if !needed {
		return stored
	}
	width, height := stored.Rect.Dx(), stored.Rect.Dy()
	first, right, down := 0, 4, stored.Stride // as indexes of stored.Pix
	if turn.flipX {
		first, right = first+(width-1)*right, -right
	}
	if turn.flipY {
		first, down = first+(height-1)*down, -down
	}
	if turn.swapAxes {
		width, height, right, down = height, width, down, right
	}
	turned := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			*(*[4]byte)(turned.Pix[y*turned.Stride+4*x:]) = [4]byte(stored.Pix[first+y*down+x*right:])
		}
	}
	return turned
}
