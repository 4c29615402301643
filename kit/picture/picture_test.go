package picture_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/picture"
)

// A look is how other libraries show a file: see testdata/make.py.
type look struct {
	Width, Height int
	Quarters      [4][4]uint8
}

func read(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func samples(t testing.TB) (looks map[string]look) {
	if err := json.Unmarshal(read(t, "expected.json"), &looks); err != nil || len(looks) < 30 {
		t.Fatal(len(looks), err)
	}
	return looks
}

func open(data []byte) (*picture.File, error) {
	return picture.Open(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func render(data []byte, sides ...int) ([]picture.Rendition, error) {
	file, err := open(data)
	if err != nil {
		return nil, err
	}
	return file.Render(context.Background(), sides...)
}

func TestEveryKindOfFileComesOutUprightInTheRightColoursWithNoMetadata(t *testing.T) {
	for name, want := range samples(t) {
		t.Run(name, func(t *testing.T) {
			renditions, err := render(read(t, name), 2048, 60)
			if err != nil {
				t.Fatal(err)
			}
			wantLook(t, renditions[0], want)
			want.Width, want.Height = want.Width*60/96, want.Height*60/96
			wantLook(t, renditions[1], want)
		})
	}
}

func wantLook(t *testing.T, r picture.Rendition, want look) {
	t.Helper()
	for _, trace := range []string{"secret", "Exif", "eXIf", "ICC_PROFILE", "iCCP"} {
		if bytes.Contains(r.Data, []byte(trace)) {
			t.Errorf("it still has %q", trace)
		}
	}
	img, _, err := image.Decode(bytes.NewReader(r.Data))
	if err != nil {
		t.Fatal(err)
	}
	if size := image.Pt(want.Width, want.Height); img.Bounds().Size() != size || image.Pt(r.Width, r.Height) != size {
		t.Fatalf("it is %v and says %d × %d; want %v", img.Bounds(), r.Width, r.Height, size)
	}
	for i, q := range want.Quarters {
		got := color.RGBAModel.Convert(img.At(r.Width*(1+i%2*2)/4, r.Height*(1+i/2*2)/4)).(color.RGBA)
		right := color.RGBAModel.Convert(color.NRGBA{q[0], q[1], q[2], q[3]}).(color.RGBA)
		off := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
		if max(off(got.R, right.R), off(got.G, right.G), off(got.B, right.B), off(got.A, right.A)) > 5 {
			t.Errorf("at %d × %d, quarter %d is %v; want %v", r.Width, r.Height, i, got, right)
		}
	}
}

func TestAFileThatIsCutOffIsInvalid(t *testing.T) {
	for name := range samples(t) {
		whole := read(t, name)
		for _, size := range []int{0, 20, len(whole) / 3, len(whole) * 3 / 4, len(whole) - 3} {
			if _, err := render(whole[:size], 64); !kit.Invalid.Is(err) {
				t.Errorf("%s, cut to %d of %d bytes: %v", name, size, len(whole), err)
			}
		}
	}
}

func TestARefusalNamesTheFormat(t *testing.T) {
	arithmetic := bytes.Replace(read(t, "grey.jpg"), []byte{0xff, 0xc0}, []byte{0xff, 0xc9}, 1)
	for content, name := range map[string]string{
		"\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic":          "HEIC",
		"\x00\x00\x00\x1cftypmif1\x00\x00\x00\x00mif1avifmiaf":      "AVIF",
		"\x00\x00\x00\x14ftypqt  \x00\x00\x00\x00":                  "video",
		`<svg xmlns="http://www.w3.org/2000/svg"/>`:                 "SVG",
		"\ufeff<?xml version=\"1.0\"?>\r\n<!-- drawn -->\n<svg/>":   "SVG",
		"<!DOCTYPE html><svg/>":                                     "HTML",
		"II*\x00\x08\x00\x00\x00":                                   "TIFF",
		"BM\x46\x00\x00\x00\x00\x00\x00\x00\x36":                    "BMP",
		"%PDF-1.7\n":                                                "PDF",
		"--x\r\nContent-Disposition: form-data\r\n\r\n\xff\xd8\x00": "--data-binary",
		"hello":            "text",
		"\x01\x02\x03":     "unknown",
		string(arithmetic): "arithmetic",
	} {
		_, err := render([]byte(content), 64)
		if !picture.Unsupported.Is(err) || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), "save") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTooManyPixelsAreRefusedFromTheHeaderAlone(t *testing.T) {
	be, le := binary.BigEndian, binary.LittleEndian
	frame := func(marker byte, width, height uint16, components string) []byte {
		size := be.AppendUint16(be.AppendUint16(nil, height), width)
		return slices.Concat([]byte{0xff, 0xd8, 0xff, marker, 0, byte(8 + len(components)), 8}, size, []byte{byte(len(components) / 3)}, []byte(components), []byte{0xff, 0xd9})
	}
	pngOf := func(width, height uint32) []byte {
		return append(be.AppendUint32(be.AppendUint32([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR"), width), height), make([]byte, 9)...)
	}
	const colour, cmyk = "\x01\x11\x00\x02\x11\x00\x03\x11\x00", "C\x11\x00M\x11\x00Y\x11\x00K\x11\x00"
	for name, header := range map[string][]byte{
		"JPEG":             frame(0xc0, 10_000, 5001, colour),
		"progressive CMYK": frame(0xc2, 10_000, 5000, cmyk),
		"PNG":              pngOf(10_000, 5001),
		"huge PNG":         pngOf(1<<32-1, 1<<32-1),
		"long PNG":         pngOf(40_000_000, 1),
		"GIF":              append(le.AppendUint16(le.AppendUint16([]byte("GIF89a"), 10_000), 5001), 0, 0, 0),
		"WebP":             []byte("RIFF\xff\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x00\x00\x00\x00\x0f\x27\x00\x88\x13\x00"),
	} {
		if _, err := open(header); !kit.TooLarge.Is(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := open(frame(0xc2, 10_000, 5000, colour)); err != nil {
		t.Errorf("a progressive JPEG of exactly 50 megapixels: %v", err)
	}
}

func TestADamagedProfileCostsLittleAndLosesNoPicture(t *testing.T) {
	for _, name := range []string{"adobe-rgb.jpg", "cmyk-profile.jpg"} {
		whole := read(t, name)
		start := bytes.Index(whole, []byte("ICC_PROFILE")) + 14
		for at := start + 128; at < start+340; at += 4 {
			damaged := slices.Clone(whole)
			copy(damaged[at:], "\x3f\xff\xff\xff")
			if used := allocated(func() { must(t)(render(damaged, 16)) }); used > 20<<20 {
				t.Fatalf("%s, damaged at %d of its profile: %d MB", name, at-start, used>>20)
			}
		}
	}
}

func must(t testing.TB) func([]picture.Rendition, error) []picture.Rendition {
	return func(renditions []picture.Rendition, err error) []picture.Rendition {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return renditions
	}
}

func allocated(by func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	by()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

// photo has smooth colours under a sensor's noise.
func photo(width, height int) *image.RGBA {
	img, random := image.NewRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 2))
	for y := range height {
		for x := range width {
			noise := int(random.Uint32() % 24)
			img.SetRGBA(x, y, color.RGBA{byte(x*230/width + noise), byte(y*230/height + noise), byte((x+2*y)/9%230 + noise), 255})
		}
	}
	return img
}

func TestOnlyWhatStaysSmallIsKeptLossless(t *testing.T) {
	var noisy bytes.Buffer
	if err := png.Encode(&noisy, photo(400, 300)); err != nil {
		t.Fatal(err)
	}
	for want, file := range map[string][]byte{"jpeg": noisy.Bytes(), "png": read(t, "orientation-6.png")} {
		if _, got, err := image.DecodeConfig(bytes.NewReader(must(t)(render(file, 2048))[0].Data)); got != want {
			t.Errorf("got a %s (%v); want a %s", got, err, want)
		}
	}
}

func TestRenderStopsWithItsContext(t *testing.T) {
	file, err := open(read(t, "progressive.jpg"))
	ctx, cancel := context.WithCancel(t.Context())
	if cancel(); err == nil {
		_, err = file.Render(ctx, 64)
	}
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func FuzzRender(f *testing.F) {
	for name := range samples(f) {
		f.Add(read(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := open(data)
		if err == nil && file.Memory < 20<<20 {
			_, err = file.Render(t.Context(), 32)
		}
		if err != nil && !kit.Invalid.Is(err) && !kit.TooLarge.Is(err) && !picture.Unsupported.Is(err) {
			t.Error(err)
		}
	})
}

// BenchmarkPhoto takes a photo of 12 megapixels as phones make it: in sRGB, and sideways in Display P3.
func BenchmarkPhoto(b *testing.B) {
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, photo(4032, 3024), &jpeg.Options{Quality: 88}); err != nil {
		b.Fatal(err)
	}
	metadata, _, _ := bytes.Cut(read(b, "display-p3.jpg"), []byte{0xff, 0xdb}) // what comes before its first table
	for name, data := range map[string][]byte{"srgb": plain.Bytes(), "sideways-p3": slices.Concat(metadata, plain.Bytes()[2:])} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(b)(render(data, 2048, 640))
			}
			b.ReportMetric(float64(len(data))/1e6, "MB/file")
		})
	}
}
