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

const (
	labelPattern = `[\pL\pN][\pL\pM\pN_-]*`
	userPattern  = `[\w.+%:~-]+@`
)

var (
	// Only the web's schemes, so that a page can safely make a link of any URL. With (?i), the long s would pass as an s.
	hostWithScheme = regexp.MustCompile(`[Hh][Tt][Tt][Pp][Ss]?://(?:` + userPattern + `)?(\[[\da-fA-F:.]+\]|` + labelPattern + `(?:\.` + labelPattern + `)*)`)
	bareHost       = regexp.MustCompile(labelPattern + `(?:\.` + labelPattern + `)+`)

	port      = regexp.MustCompile(`^:\d+`)
	restOfBox = regexp.MustCompile(`^[\w.+-]*@`) // of a mail address, up to its domain

	topLevelDomains = sync.OnceValue(func() []string { return slices.Sorted(slices.Values(xurls.TLDs)) })

	// These are top-level domains too, but main.py is more often a file than a site.
	fileEndings = []string{"java", "md", "mov", "py", "rs", "sh", "so", "zip"}
)

// findURLs returns a message's web addresses, in order.
func findURLs(message string) []Span {
	urls, done := []Span{}, 0
	for strings.Contains(message[done:], "://") {
		at := hostWithScheme.FindStringSubmatchIndex(message[done:])
		if at == nil {
			break
		}
		start, hostStart := done+at[0], done+at[2]
		urls = append(urls, findBareURLs(message[:start], done)...)
		host := trimHost(message[hostStart : done+at[3]])
		if done = hostStart + len(host); host != "" {
			done += len(afterHost(message[done:]))
			urls = append(urls, Span{message[start:done], start, done})
		}
	}
	return append(urls, findBareURLs(message, done)...)
}

// findBareURLs finds the addresses that have no scheme, such as example.org/birds, from an offset on.
func findBareURLs(message string, done int) (urls []Span) {
	for hasInnerDot(message[done:]) {
		at := bareHost.FindStringIndex(message[done:])
		if at == nil {
			break
		}
		words := message[done+at[0] : done+at[1]]
		name := strings.TrimLeftFunc(words, func(r rune) bool { return IsUnspaced(r) || r == '.' })
		start, host := done+at[1]-len(name), trimHost(name)
		rest := afterHost(message[start+len(host):])
		before, _ := utf8.DecodeLastRuneInString(message[:start])
		partOfOther := strings.ContainsRune(`@＠#＃/\_`, before) || restOfBox.MatchString(message[start:])
		if partOfOther || !isSite(host, rest) {
			done += at[1]
			continue
		}
		done = start + len(host) + len(rest)
		urls = append(urls, Span{"https://" + message[start:done], start, done})
	}
	return urls
}

// hasInnerDot spares most messages the search for a host.
func hasInnerDot(s string) bool {
	return strings.Count(strings.TrimRight(s, "."), ".") > strings.Count(s, ". ")
}

// trimHost takes off the words that follow a host with no space between, as in example.orgを見て.
func trimHost(host string) string {
	for {
		start := strings.LastIndexByte(host, '.') + 1
		last := host[start:]
		if foreign := strings.IndexFunc(last, func(r rune) bool { return r >= utf8.RuneSelf }); foreign != 0 {
			if r, _ := utf8.DecodeRuneInString(last[max(foreign, 0):]); foreign > 0 && !unicode.Is(unicode.Latin, r) {
				host = host[:start+foreign]
			}
			return strings.TrimRight(host, "-_")
		}
		for end := len(last); end > 0; end-- {
			if next, _ := utf8.DecodeRuneInString(last[end:]); !continuesWord(next) && isTopLevel(last[:end]) {
				return host[:start+end]
			}
		}
		if start == 0 {
			return ""
		}
		host = host[:start-1]
	}
}

func isTopLevel(label string) bool {
	_, found := slices.BinarySearch(topLevelDomains(), strings.ToLower(label))
	return found && utf8.ValidString(label)
}

// isSite tells a host that has no scheme from a file's name, and from two sentences with no space between.
func isSite(host, rest string) bool {
	dot := strings.LastIndexByte(host, '.')
	ending := host[dot+1:]
	if dot < 0 || !isTopLevel(ending) {
		return false
	}
	if strings.HasPrefix(rest, "/") || strings.HasPrefix(strings.ToLower(host), "www.") {
		return true
	}
	startsSentence := ending != strings.ToLower(ending) && host != strings.ToUpper(host)
	return !startsSentence && !slices.Contains(fileEndings, strings.ToLower(ending))
}

// afterHost returns the port, path, query and fragment that s starts with.
func afterHost(s string) string {
	number := port.FindString(s)
	if s = s[len(number):]; s == "" || !strings.Contains("/?#", s[:1]) {
		return number
	}
	return number + path(s)
}
