package search

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

// A query may be as long as a chirp, so that any tag can be asked for.
const (
	maxQuery      = 280
	maxQueryBytes = 10 << 10
)

func cleanQuery(typed string) (string, error) {
	if !utf8.ValidString(typed) {
		return "", kit.Invalid.Errorf("the query is not UTF-8")
	}
	query := text.Normalize(typed)
	if query == "" {
		return "", kit.Invalid.Errorf("the query is empty: say what to find with ?q=")
	}
	if len(query) > maxQueryBytes || text.Length(query) > maxQuery {
		return "", kit.Invalid.Errorf("the query is too long: the limit is %d characters and %d bytes", maxQuery, maxQueryBytes)
	}
	return query, nil
}

// matchChirps is for chirps that have all of a query's words, tags and mentions.
func matchChirps(query string) match {
	links, plain := text.FindLinks(query), []byte(query)
	for _, span := range slices.Concat(links.Hashtags, links.Mentions) {
		copy(plain[span.Start:], bytes.Repeat([]byte(" "), span.End-span.Start))
	}
	return allOf(append(words(string(plain)), signed(links)...), false)
}

// matchPeople takes each word as the start of one in an id or a name. With an @, only ids count.
func matchPeople(query string) match {
	byWords := allOf(words(query), true)
	id, err := text.UserID(query)
	if err != nil {
		return byWords
	}
	byID := allOf([]word{{"@" + id}}, true)
	if query[0] == '@' || byWords.expression == "" {
		return byID
	}
	return match{expression: byWords.expression + " OR " + byID.expression} // An id has no runs.
}
