package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// In these scripts people often leave the marks out. In others, such as Thai, a mark makes another word.
var optionalMarks = []*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew, unicode.Syriac}

// People type the first of each pair as the second.
var plainLetters = strings.NewReplacer(
	"ł", "l", "ø", "o", "đ", "d", "ð", "d", "ħ", "h", "ŧ", "t", "ı", "i", "æ", "ae", "œ", "oe", "þ", "th",
	"ё", "е", "ѐ", "е", "ѝ", "и", "\u0300", "", "\u0301", "", // Cyrillic marks of stress. й, ї and ќ are letters of their own.
	"\u0671", "\u0627", "\u0649", "\u064a", "\u0629", "\u0647", // Arabic alef wasla, alef maksura and ta marbuta
	"\u06cc", "\u064a", "\u06a9", "\u0643", // the yeh and the kaf of a Persian keyboard
)

// A tatweel only stretches an Arabic word.
const tatweel = '\u0640'

// fold removes what doesn't matter to a search: case, width, the marks that people leave out, and an
// emoji's style and skin tone. A change to it needs a new [version].
func fold(s string) string {
	if len(s) == utf8.RuneCountInString(s) {
		return strings.ToLower(s) // ASCII
	}
	var folded strings.Builder
	optional := false
	for _, r := range norm.NFKD.String(cases.Fold().String(norm.NFKD.String(s))) {
		mark, skinTone := unicode.IsMark(r), r >= 0x1F3FB && r <= 0x1F3FF
		if !mark {
			optional = r == tatweel || unicode.In(r, optionalMarks...)
		}
		ornament := skinTone || r == tatweel || unicode.In(r, unicode.Variation_Selector, unicode.Join_Control)
		if !ornament && (!mark || !optional) {
			folded.WriteRune(r)
		}
	}
	return plainLetters.Replace(norm.NFC.String(folded.String()))
}

// foldTag also removes the punctuation inside a tag, which has several forms and would split its token.
func foldTag(tag string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return r
		}
		return -1
	}, fold(tag))
}
