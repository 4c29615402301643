package picture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"image/jpeg"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/chirper/chirper/kit"
)

// Unsupported is the problem of a file that is no picture, or one in a format that is not taken.
var Unsupported = kit.NewProblem("unsupported_media", http.StatusUnsupportedMediaType)

// maxMetadata bounds the EXIF data and the colour profile. Larger ones are passed over.
const maxMetadata = 4 << 20

var big, little = binary.BigEndian, binary.LittleEndian

// A format is taken if it can be inspected. Of the others, a refusal says the name and the advice.
type format struct {
	name, advice string
	start        *regexp.Regexp // matches a file's first bytes, each read as one character

	// inspect reads a file without decoding it. The layout has the size, if that came before any error.
	inspect func(*bufio.Reader) (layout, error)
}

func starts(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:` + pattern + `)`) }

var formats = []format{
	{name: "JPEG", start: starts(`\xff\xd8`), inspect: inspectJPEG},
	{name: "PNG", start: starts(`\x89PNG`), inspect: inspectPNG},
	{name: "WebP", start: starts(`RIFF....WEBP`), inspect: inspectWebP},
	{name: "GIF", start: starts(`GIF8[79]a`), inspect: inspectGIF},

	{name: "an AVIF picture", start: starts(`....ftyp(....){0,8}avi[fs]`)},
	{name: "a HEIC picture", start: starts(`....ftyp(hei[cmsx]|hev[cx]|m[is]f1)`), advice: ". An iPhone takes JPEGs after Settings > Camera > Formats > Most Compatible"},
	{name: "a camera's RAW file", start: starts(`....ftypcrx |FUJIFILMCCD-RAW|IIRO|IIU\x00`)},
	{name: "a video", start: starts(`....ftyp|\x1a\x45\xdf\xa3|RIFF....AVI `)},
	{name: "a TIFF or RAW picture", start: starts(`II[*+]\x00|MM\x00[*+]`)},
	{name: "a JPEG XL picture", start: starts(`\xff\x0a|....JXL `)},
	{name: "a JPEG 2000 picture", start: starts(`....jP  |\xff\x4f\xff\x51`)},
	{name: "a BMP picture", start: starts(`BM....\x00\x00\x00\x00`)},
	{name: "an ICO icon", start: starts(`\x00\x00\x01\x00`)},
	{name: "a Photoshop file (PSD)", start: starts(`8BPS`)},
	{name: "a PDF document", start: starts(`%PDF-`)},
	{name: "a ZIP archive", start: starts(`PK\x03\x04`)},
	{name: "an HTML page", start: starts(`(\xef\xbb\xbf)?\s*<(?i:!doctype html|html)`)},
	{name: "an SVG drawing", start: starts(`(\xef\xbb\xbf)?\s*(<.*)?<(?i:svg|!doctype svg)`)},
	{name: "a form (multipart/form-data)", start: starts(`--[^\n]+\n(?i:content-)`), advice: ", and send the file's own bytes as the body, as curl does with --data-binary"},
	{name: "text", start: starts(`[^\x00-\x08\x0e-\x1f]+$`)},
}

func sniff(content io.ReaderAt) (format, error) {
	head := make([]byte, 4096)
	n, err := content.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return format{}, err
	} else if n == 0 {
		return format{}, kit.Invalid.Errorf("the file is empty")
	}
	var text strings.Builder // Package regexp reads UTF-8.
	for _, b := range head[:n] {
		text.WriteRune(rune(b))
	}
	found := format{name: "of an unknown format"}
	for _, f := range formats {
		if f.start.MatchString(text.String()) {
			found = f
			break
		}
	}
	if found.inspect == nil {
		return found, Unsupported.Errorf("this file is %s: save the picture as JPEG, PNG, WebP or GIF%s", found.name, found.advice)
	}
	return found, nil
}

// refusal explains a decoder's error.
func (f format) refusal(err error) error {
	if variant, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return Unsupported.Errorf("this file is a rare kind of JPEG (%s): save it again as a standard JPEG, or as PNG", string(variant))
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return kit.Invalid.Errorf("this %s file is cut off: send the whole of it", f.name)
	}
	return kit.Invalid.Errorf("this %s file is damaged or cut off: %v", f.name, err)
}

// next reads up to 64 KiB, which are good until the next read.
func next(r *bufio.Reader, n int) ([]byte, error) {
	data, err := r.Peek(n)
	_, _ = r.Discard(len(data)) // They are in the buffer.
	return data, err
}

// readMetadata reads so many bytes, or passes over them if they are too many.
func readMetadata(r *bufio.Reader, n int) ([]byte, error) {
	if n > maxMetadata {
		return nil, skip(r, n)
	}
	data := make([]byte, n)
	_, err := io.ReadFull(r, data)
	return data, err
}

func skip(r *bufio.Reader, n int) error {
	_, err := r.Discard(n)
	return err
}
