package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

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

func classOf(r rune) class {
	switch {
	case unicode.Is(unicode.So, r):
		return symbol
	case !unicode.IsLetter(r) && !unicode.IsNumber(r):
		return separator
	case text.IsUnspaced(r):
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
		case token == "":
			continue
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
		all = append(all, word{"#" + foldTag(tag.Value)})
	}
	for _, mention := range links.Mentions {
		all = append(all, word{"@" + mention.Value})
	}
	return all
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
