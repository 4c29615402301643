package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/width"
)

// A Span is a part of a message, in bytes, with its # or @. End is exclusive. Value is a user id, a [Tag],
// or a URL that starts with http:// or https:// even if the message leaves that out.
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

// marksInWords stand between the letters of one word: the Catalan and the Japanese middle dots, the Japanese
// double hyphen and waves, the Hebrew hyphen and mark of abbreviation, the Tibetan syllable dots, the Armenian
// marks of tone, the soft hyphen, the Mongolian vowel separator, and the joiners.
const marksInWords = "·・･゠〜～\u05be\u05f4\u0f0b\u0f0c\u055a\u055b\u055c\u055e\u00ad\u180e\u200c\u200d"

const (
	idLetter  = `\wＡ-Ｚａ-ｚ０-９＿` // A Japanese keyboard types signs and letters in full width.
	tagLetter = `[\pL\pM\pN_＿〃゛゜\x{05F3}\x{200C}\x{200D}]`

	// Ukrainian and Hebrew words have marks that people type as quotes. In Latin text a quote ends a tag: #dawn's.
	quoteInWord = `['’]\p{Cyrillic}|['"]\p{Hebrew}`
)

var (
	mention = regexp.MustCompile(`[@＠][` + idLetter + `](?:[` + idLetter + `-]*[` + idLetter + `])?`)
	hashtag = regexp.MustCompile(`[#＃][\pL\pN_＿](?:[` + marksInWords + `]?` + tagLetter + `|` + quoteInWord + `)*`)
)

// FindLinks finds the links in a message.
func FindLinks(message string) Links {
	links := Links{Mentions: []Span{}, Hashtags: []Span{}, URLs: findURLs(message)}
	for _, span := range words(message, "@＠", mention, links.URLs) {
		id, err := UserID(width.Fold.String(span.Value))
		after, _ := utf8.DecodeRuneInString(message[span.End:])
		if span.Value = id; err == nil && after != '@' && after != '＠' && !endsInSwearing(message[:span.Start]) {
			links.Mentions = append(links.Mentions, span)
		}
	}
	for _, span := range words(message, "#＃", hashtag, links.URLs) {
		if span.Value = Tag(span.Value); strings.ContainsFunc(span.Value, unicode.IsLetter) {
			links.Hashtags = append(links.Hashtags, span)
		}
	}
	return links
}

// Tag returns the value of a tag that is spelt so, without its sign: the same in lower case.
func Tag(spelling string) string {
	if strings.Contains(spelling, "Σ") { // Its lower case depends on its place in the word.
		return cases.Lower(language.Und).String(spelling)
	}
	return strings.ToLower(spelling)
}

// words returns the matches of a sign and a word that stand by themselves, outside any URL.
func words(message, signs string, pattern *regexp.Regexp, urls []Span) (spans []Span) {
	// strings.ContainsAny would decode the whole message, which costs a tenth of a feed.
	if !strings.ContainsFunc(signs, func(sign rune) bool { return strings.ContainsRune(message, sign) }) {
		return nil
	}
	for _, at := range pattern.FindAllStringIndex(message, -1) {
		span := Span{strings.TrimLeft(message[at[0]:at[1]], signs), at[0], at[1]}
		before, _ := utf8.DecodeLastRuneInString(message[:span.Start])
		after, _ := utf8.DecodeRuneInString(message[span.End:])
		inURL := slices.ContainsFunc(urls, func(url Span) bool { return span.Start < url.End && url.Start < span.End })
		if !inURL && !continuesWord(before) && !continuesWord(after) {
			spans = append(spans, span)
		}
	}
	return spans
}

// endsInSwearing reports whether s ends in one letter with signs for the rest of its word, as "s!" does.
func endsInSwearing(s string) bool {
	s = strings.TrimRight(s, "!#$%&*@")
	last, size := utf8.DecodeLastRuneInString(s)
	before, _ := utf8.DecodeLastRuneInString(s[:len(s)-size])
	return unicode.IsLetter(last) && continuesWord(last) && !continuesWord(before) && before != '@'
}
