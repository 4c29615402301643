package picture

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"image"
	"image/png"
	"io"
)

func inspectPNG(r *bufio.Reader) (l layout, err error) {
	header, err := next(r, 33) // the signature and the first chunk
	if err != nil {
		return l, err
	} else if string(header[12:16]) != "IHDR" {
		return l, png.FormatError("it has no header")
	}
	l.lossless, l.decode = true, png.Decode
	l.size = image.Pt(int(big.Uint32(header[16:])), int(big.Uint32(header[20:])))
	if l.bytesPerPixel = 4; header[24] == 16 {
		l.bytesPerPixel = 8
	}
	if interlaced := header[28] != 0; interlaced {
		l.bytesPerPixel *= 2 // Each pass is decoded by itself, and then copied.
	}
	var profile []byte
	for err == nil {
		if header, err = next(r, 8); err != nil {
			break
		}
		switch length := int(big.Uint32(header)); string(header[4:]) {
		case "IEND":
			l.profile = inflateProfile(profile)
			return l, nil
		case "eXIf":
			l.exif, err = readMetadata(r, length)
		case "iCCP":
			profile, err = readMetadata(r, length)
		default:
			err = skip(r, length)
		}
		if err == nil {
			err = skip(r, 4) // the checksum, which the decoder checks
		}
	}
	return l, err
}

// inflateProfile reads a chunk that has a name, two zeros, and the profile. It returns nil if that is damaged.
func inflateProfile(chunk []byte) []byte {
	_, compressed, _ := bytes.Cut(chunk, []byte{0, 0})
	inflated, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	profile, _ := io.ReadAll(io.LimitReader(inflated, maxMetadata)) // One that is cut off fails to parse.
	return profile
}
