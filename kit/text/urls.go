package text

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"mvdan.cc/xurls/v2"
)

const (
	labelPattern = `[\pL\pN][\pL\pM\pN_-]*`
	userPattern  = `[\w.+%:~-]+@`
	maxLabel     = 63
)

var (
	// Only the web's schemes, so that a page can safely make a link of any URL. With (?i), the long s would pass as an s.
	hostWithScheme = regexp.MustCompile(`[Hh][Tt][Tt][Pp][Ss]?://(?:` + userPattern + `)?(\[[\da-fA-F:.]+\]|` + labelPattern + `(?:\.` + labelPattern + `)*)`)
	bareHost       = regexp.MustCompile(labelPattern + `(?:\.` + labelPattern + `)+`)

	// Words may touch a host on either side: 見てexample.orgを.
	wordsBeforeHost = regexp.MustCompile(`^[^.]*[ー` + unspacedPattern + `]\pM*\.?`)
	wordsAfterLabel = regexp.MustCompile(`\.([A-Za-z]+)[^\p{Latin}\d._-]`)

	asciiLabel = regexp.MustCompile(`^[!-~]*[A-Za-z\d\]]`)
	port       = regexp.MustCompile(`^:\d+`)
	restOfBox  = regexp.MustCompile(`^[\w.+-]*@`) // of a mail address, up to its domain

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
		start, end := done+at[0], done+at[1]
		start += len(wordsBeforeHost.FindString(message[start:end]))
		host := trimHost(message[start:end])
		rest := afterHost(message[start+len(host):])
		before, _ := utf8.DecodeLastRuneInString(message[:start])
		after, _ := utf8.DecodeRuneInString(message[start+len(host):])
		partOfOther := strings.ContainsRune(`@＠#＃/\_`, before) || continuesWord(after) || restOfBox.MatchString(message[start:])
		if partOfOther || !isSite(host, rest) {
			done = start + cmp.Or(len(host), end-start)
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

// trimHost takes off the words that follow a host with no space between.
func trimHost(host string) string {
	if at := wordsAfterLabel.FindStringSubmatchIndex(host); at != nil && isTopLevel(host[at[2]:at[3]]) {
		return host[:at[3]]
	}
	labels := strings.Split(host, ".")
	for i, label := range slices.Backward(labels) {
		if ending := endingIn(label); ending != "" {
			return strings.Join(append(labels[:i], ending), ".")
		}
	}
	return ""
}

// endingIn returns the start of a label that can end a host: any ASCII, or a top-level domain in another script.
func endingIn(label string) string {
	if ascii := asciiLabel.FindString(label); ascii != "" {
		return ascii
	}
	for end := min(len(label), maxLabel); end > 0; end-- {
		if next, _ := utf8.DecodeRuneInString(label[end:]); !continuesWord(next) && isTopLevel(label[:end]) {
			return label[:end]
		}
	}
	return ""
}

func isTopLevel(label string) bool {
	_, found := slices.BinarySearch(topLevelDomains(), strings.ToLower(label))
	return found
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
	if s = s[len(number):]; s == "" || !strings.ContainsAny(s[:1], "/?#") {
		return number
	}
	return number + path(s)
}
