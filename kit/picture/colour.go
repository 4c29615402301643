package picture

import (
	"bytes"
	"image"
	"slices"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// A conversion turns a pixel of four channels into one of premultiplied sRGB and alpha.
type conversion func([4]byte) [4]byte

// inSRGB shrinks a picture, and converts its colours from those of its profile. A picture with no profile is
// in sRGB already. So is one whose profile can't be used, which is what browsers assume too.
func inSRGB(decoded image.Image, profile []byte, shrink func(image.Image) *image.RGBA) (small *image.RGBA) {
	inks, isCMYK := decoded.(*image.CMYK)
	convert := conversionFor(profile, isCMYK)
	if convert == nil {
		return shrink(decoded)
	}
	defer func() {
		if recover() != nil { // A damaged profile may show only with some colours.
			small = shrink(decoded)
		}
	}()
	if isCMYK {
		small = shrink(&image.RGBA{Pix: inks.Pix, Stride: inks.Stride, Rect: inks.Rect}) // Four inks average as four channels do.
	} else {
		small = shrink(decoded)
	}

	// A conversion is slow, and a photo has far fewer colours than pixels.
	known := make([]struct{ from, to [4]byte }, 1<<18)
	zero := convert([4]byte{})
	for i := range known {
		known[i].to = zero
	}
	for pixel := range slices.Chunk(small.Pix, 4) {
		entry := &known[little.Uint32(pixel)*0x9e3779b1>>14]
		if from := [4]byte(pixel); entry.from != from {
			entry.from, entry.to = from, convert(from)
		}
		*(*[4]byte)(pixel) = entry.to
	}
	return small
}

func conversionFor(data []byte, isCMYK bool) conversion {
	defer func() { _ = recover() }() // The library panics on some damaged profiles.
	if !defuse(data) {
		return nil
	}
	profile, err := icc.DecodeProfile(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	channels := map[icc.ColorSpace]int{icc.ColorSpaceGray: 1, icc.ColorSpaceRGB: 3, icc.ColorSpaceCMYK: 4}[profile.Header.DataColorSpace]
	if isCMYK != (channels == 4) || channels == 3 && profile.IsSRGB() {
		return nil
	}
	const compensateBlack, clip, mapGamut, optimize = true, true, false, true
	toSRGB, err := profile.CreateTransformerToSRGB(icc.PerceptualRenderingIntent, compensateBlack, channels, clip, mapGamut, optimize)
	if err != nil {
		return nil
	}
	level := func(value, alpha float64) byte { return byte(max(0, min(1, value))*alpha + 0.5) }
	if isCMYK {
		in, out := make([]float64, 4), make([]float64, 4)
		return func(inks [4]byte) [4]byte {
			for i, ink := range inks {
				in[i] = float64(ink) / 255
			}
			toSRGB.TransformGeneral(out, in)
			return [4]byte{level(out[0], 255), level(out[1], 255), level(out[2], 255), 255}
		}
	}
	return func(p [4]byte) [4]byte {
		if p[3] == 0 {
			return p
		}
		alpha := float64(p[3])
		r, g, b := toSRGB.Transform(float64(p[0])/alpha, float64(p[1])/alpha, float64(p[2])/alpha)
		return [4]byte{level(r, alpha), level(g, alpha), level(b, alpha), p[3]}
	}
}
