package picture

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"maps"
	"slices"
)

// JPEG's markers, by their names in the standard.
const (
	sof0, sof2 = 0xc0, 0xc2 // start of frame: baseline to progressive
	rst0, soi  = 0xd0, 0xd8 // These and those between them have no content.
	eoi, sos   = 0xd9, 0xda // end of image; start of scan
	app1, app2 = 0xe1, 0xe2
	app14      = 0xee
)

// maxScans is far more than any encoder writes. A scan of a few bytes can make the decoder visit every pixel.
const maxScans = 64

func inspectJPEG(r *bufio.Reader) (l layout, err error) {
	l.decode = jpeg.Decode
	profile := map[byte][]byte{} // It is cut into numbered pieces.
	var scans int
	var copied bool // by the decoder, from planes into a picture of four channels
	for scans <= maxScans {
		marker, data, err := nextSegment(r)
		switch {
		case err != nil:
			return l, err
		case marker == eoi:
			for _, number := range slices.Sorted(maps.Keys(profile)) {
				l.profile = append(l.profile, profile[number]...)
			}
			if copied {
				l.bytesPerPixel += 4
			}
			return l, nil
		case marker == sos:
			scans++
		case marker >= sof0 && marker <= sof2 && len(data) >= 9 && l.bytesPerPixel == 0:
			l.size = image.Pt(int(big.Uint16(data[3:])), int(big.Uint16(data[1:])))
			if l.bytesPerPixel = samplesPerPixel(data[6:]); marker == sof2 {
				l.bytesPerPixel *= 5 // The decoder also keeps each sample's coefficient, in four bytes.
			}
			copied = copied || data[5] == 4 || data[6] == 'R' // CMYK or RGB
		case marker > sof2 && marker <= 0xcf && marker != 0xc4:
			return l, jpeg.UnsupportedError("lossless, or with arithmetic coding")
		case marker == app14 && len(data) >= 12 && data[11] == 0: // Adobe's way to say CMYK or RGB
			copied = true
		case marker == app1 && l.exif == nil && bytes.HasPrefix(data, exifPrefix):
			l.exif = bytes.Clone(data)
		case marker == app2 && len(data) > 14 && bytes.HasPrefix(data, []byte("ICC_PROFILE\x00")) && len(profile) < maxMetadata>>16:
			profile[data[12]] = bytes.Clone(data[14:])
		}
	}
	return l, jpeg.UnsupportedError("too many scans")
}

// nextSegment passes over pixel data, in which no byte 0xff is followed by a marker that has content. The
// data is good until the next call.
func nextSegment(r *bufio.Reader) (marker byte, data []byte, err error) {
	for marker == 0 || marker >= rst0 && marker <= soi {
		if _, err = r.ReadSlice(0xff); errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		for marker = 0xff; marker == 0xff && err == nil; {
			marker, err = r.ReadByte()
		}
		if err != nil || marker == eoi {
			return marker, nil, err
		}
	}
	if data, err = next(r, 2); err == nil {
		data, err = next(r, max(0, int(big.Uint16(data))-2))
	}
	return marker, data, err
}

// samplesPerPixel adds up a frame's components, of which some may have a lower resolution.
func samplesPerPixel(components []byte) float64 {
	sum, most := 0.0, 1.0
	for component := range slices.Chunk(components, 3) {
		if len(component) == 3 {
			samples := float64(component[1]>>4) * float64(component[1]&15)
			sum, most = sum+samples, max(most, samples)
		}
	}
	return max(1, sum/most)
}
