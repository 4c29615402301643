package text

import (
	"regexp"
	"strings"
	"unicode"
)

// web/src/text/message.ts has the same classes of characters.
const (
	// Fillers and the empty Braille cell are letters and symbols to Unicode, but look like spaces.
	blank     = `\t\p{Zs}\x{115F}\x{1160}\x{2800}\x{3164}\x{FFA0}`
	zeroWidth = `\p{Cf}\x{034F}\x{17B4}\x{17B5}\x{180B}-\x{180F}\x{FE00}-\x{FE0F}\x{E0000}-\x{E0FFF}`
)

var (
	lineEnd = regexp.MustCompile(`\r*\n|[\r\v\f\x{85}\x{2028}\x{2029}]`)
	visible = regexp.MustCompile(`[^\n` + blank + zeroWidth + `]`)
	gap     = regexp.MustCompile(`[` + blank + `](?:[` + zeroWidth + `]*[` + blank + `])+|\t`)
)

// dropTurns removes the overrides, embeddings and isolates, which set the direction of the text after them.
// The marks of direction stay: right-to-left text needs them, and they act like one letter.
func dropTurns(s string) string {
	return strings.Map(func(r rune) rune {
		if '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069' {
			return -1
		}
		return r
	}, s)
}

func isControl(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

const unspacedPattern = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}`

// IsUnspaced reports whether r is of a script that sets no spaces between its words. Korean counts too: it
// has spaces, but none before a word's endings.
func IsUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' || r == 'ｰ' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// continuesWord leaves out the unspaced scripts, in which a link touches the words around it.
func continuesWord(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !IsUnspaced(r)
}
