package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/xurls/v2"
)

// A Span is a part of a message, in bytes, with its # or @. End is exclusive.
type Span struct {
	Value string `json:"value"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Links are the parts of a message that lead somewhere. They never overlap.
type Links struct {
	Mentions []Span `json:"mentions"`
	Hashtags []Span `json:"hashtags"`
	URLs     []Span `json:"urls"`
}

var (
	mention = regexp.MustCompile(`@` + idPattern)

	// Marks and joiners are parts of words in many scripts.
	hashtag = regexp.MustCompile(`#[\pL\pN_][\pL\pM\pN_\x{200C}\x{200D}]*`)

	// Only the web's schemes, so that a page can safely make a link of any URL. The pattern
	// ignores case, which would let in the long s as an s.
	webURL = sync.OnceValue(func() *regexp.Regexp {
		pattern, err := xurls.StrictMatchingScheme(`http(?-i:[sS])?://`)
		if err != nil {
			panic(err)
		}
		return pattern
	})
)

// FindLinks finds the links in a message.
func FindLinks(message string) Links {
	links := Links{Mentions: []Span{}, Hashtags: []Span{}, URLs: []Span{}}
	if strings.Contains(message, "://") {
		for _, at := range webURL().FindAllStringIndex(message, -1) {
			links.URLs = append(links.URLs, Span{message[at[0]:at[1]], at[0], at[1]})
		}
	}
	for _, span := range words(message, mention, links.URLs) {
		if _, err := UserID(span.Value); err == nil && !strings.HasPrefix(message[span.End:], "@") {
			links.Mentions = append(links.Mentions, span)
		}
	}
	for _, span := range words(message, hashtag, links.URLs) {
		if strings.ContainsFunc(span.Value, unicode.IsLetter) {
			links.Hashtags = append(links.Hashtags, span)
		}
	}
	return links
}

// words returns the matches of a sign and a word that stand by themselves, outside any URL.
func words(message string, pattern *regexp.Regexp, urls []Span) (spans []Span) {
	for _, at := range pattern.FindAllStringIndex(message, -1) {
		span := Span{strings.ToLower(message[at[0]+1 : at[1]]), at[0], at[1]}
		before, _ := utf8.DecodeLastRuneInString(message[:span.Start])
		after, _ := utf8.DecodeRuneInString(message[span.End:])
		inURL := slices.ContainsFunc(urls, func(url Span) bool { return span.Start < url.End && url.Start < span.End })
		if !inURL && !continuesWord(before) && !continuesWord(after) {
			spans = append(spans, span)
		}
	}
	return spans
}

// continuesWord leaves out the scripts that are written without spaces, in which a mention or a tag
// touches the words around it.
func continuesWord(r rune) bool {
	unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !unspaced
}
