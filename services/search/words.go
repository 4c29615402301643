package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/chirper/chirper/kit/text"
)

// A word is tokens that must be found in a row. Most have one. In a script that doesn't set its words
// apart, each character is a token, so any part of a run of them can be found, with no dictionary.
type word []string

type class int

const (
	separator class = iota
	letter
	unspaced
	symbol // such as an emoji, which is a word by itself
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
	unicode.Hangul, // It has spaces, but none before a word's endings.
}

func classOf(r rune) class {
	switch {
	case unicode.Is(unicode.So, r):
		return symbol
	case !unicode.IsLetter(r) && !unicode.IsNumber(r):
		return separator
	case r >= utf8.RuneSelf && (unicode.In(r, unspacedScripts...) || r == 'ー' || r == 'ｰ'):
		return unspaced
	}
	return letter
}

// words cuts up both what is indexed and what is asked for, so the two always agree.
func words(s string) (all []word) {
	before := separator
	for characters := graphemes.FromString(s); characters.Next(); {
		first, _ := utf8.DecodeRuneInString(characters.Value())
		if unicode.Is(unicode.Cf, first) && first != '\u200b' {
			continue // A soft hyphen or a mark of direction is invisible, and ends no word.
		}
		class, last := classOf(first), len(all)-1
		switch token := fold(characters.Value()); {
		case class == separator:
		case class == letter && before == letter:
			all[last][0] += token
		case class == unspaced && before == unspaced:
			all[last] = append(all[last], token)
		default:
			all = append(all, word{token})
		}
		before = class
	}
	return all
}

// signed returns the tags and mentions, with their signs.
func signed(links text.Links) (all []word) {
	for _, tag := range links.Hashtags {
		all = append(all, word{"#" + fold(tag.Value)})
	}
	for _, mention := range links.Mentions {
		all = append(all, word{"@" + mention.Value})
	}
	return all
}

// Unicode doesn't take these letters apart, but people type them as plain ones.
var plainLetters = strings.NewReplacer("ł", "l", "ø", "o", "đ", "d", "ð", "d", "ħ", "h", "ŧ", "t", "ı", "i", "æ", "ae", "œ", "oe", "þ", "th")

// fold removes what doesn't matter to a search: case, width, Latin accents, and an emoji's style and
// skin tone. Marks in other scripts make other words, and stay.
func fold(s string) string {
	if len(s) == utf8.RuneCountInString(s) {
		return strings.ToLower(s) // ASCII
	}
	var folded strings.Builder
	latin := false
	for _, r := range norm.NFKD.String(cases.Fold().String(norm.NFKD.String(s))) {
		mark, skinTone := unicode.IsMark(r), r >= 0x1F3FB && r <= 0x1F3FF
		if !mark {
			latin = unicode.Is(unicode.Latin, r)
		}
		if invisible := unicode.In(r, unicode.Variation_Selector, unicode.Join_Control); !invisible && !skinTone && (!mark || !latin) {
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(plainLetters.Replace(folded.String()))
}

// indexed returns words as the text that FTS5 is given. A token that no query has follows each run of
// characters, so that no match spans two runs.
func indexed(all []word) string {
	var tokens []string
	for _, w := range all {
		tokens = append(tokens, w...)
		if first, _ := utf8.DecodeRuneInString(w[0]); classOf(first) == unspaced {
			tokens = append(tokens, "_")
		}
	}
	return strings.Join(tokens, " ")
}
