package text

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	pathEnds    = `/#%$&+=-_~`                  // may be anywhere in a path
	pathInsides = `.,;:!?'*@\–’` + marksInWords // are the sentence's when nothing of the path follows
	opening     = `([{`
	closing     = `)]}`
)

// A path may be in any script, so only a guess can tell where words without spaces begin: at a Japanese
// particle, or after a word in lower case. That leaves /wiki/2020年 and /wiki/Go言語 whole.
var wordsAfterPath = regexp.MustCompile(`^([!-~]*[A-Za-z\d])\p{Hiragana}|^([!-~]*\b[a-z][a-z\d]*)[` + unspacedPattern + `]`)

// path returns as much of s as belongs to an address. Brackets belong to it only in pairs.
func path(s string) string {
	if found := wordsAfterPath.FindStringSubmatch(s); found != nil {
		s = found[1] + found[2]
	}
	end, depth := 0, 0
	for i, r := range s {
		switch {
		case strings.ContainsRune(opening, r):
			depth++
		case strings.ContainsRune(closing, r) && depth > 0:
			depth--
		case strings.ContainsRune(pathInsides, r):
			continue
		case !strings.ContainsRune(pathEnds, r) && !unicode.In(r, unicode.L, unicode.N, unicode.Mn, unicode.Mc):
			return s[:end]
		}
		if depth == 0 {
			end = i + len(string(r))
		}
	}
	return s[:end]
}
