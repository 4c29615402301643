// Package text turns what people type into the one form that is stored, or says what is wrong with it.
// A handler can return its errors as they are: the client gets a 400.
package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/chirper/chirper/internal/problem"
)

// MaxUsers is the most friends that one user has, and the most ids in one list.
const MaxUsers = 5000

const (
	maxID    = 30
	maxBytes = 10 << 10
)

var serviceID = regexp.MustCompile(`^~[A-Za-z][A-Za-z0-9]*$`)

// UserID returns an id in lower case, without outer spaces or a leading @. It may be a [ServiceID].
func UserID(typed string) (string, error) {
	id := strings.TrimPrefix(strings.TrimSpace(typed), "@")
	if len(id) > maxID || !isPersonsID(id) && !serviceID.MatchString(id) {
		return "", invalid("%.40q is not a user id, which is 1 to %d ASCII letters, digits, _ and inner -", typed, maxID)
	}
	id = strings.ToLower(id)
	if id == "live" || id == "history" {
		return "", invalid("the user id %q is reserved", id)
	}
	return id, nil
}

// isPersonsID uses no regular expression, which would be most of the cost of a list of 5,000.
func isPersonsID(id string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return id != "" && strings.Trim(id, allowed) == "" && id[0] != '-' && id[len(id)-1] != '-'
}

// ServiceID returns the id of a service's own account, such as "~polls".
func ServiceID(service string) string { return "~" + service }

// IsServiceID reports whether a clean user id is that of a service, and so can't be a person's.
func IsServiceID(id string) bool { return strings.HasPrefix(id, "~") }

// UserIDs cleans a list of at most limit ids, and keeps each once.
func UserIDs(typed []string, limit int) ([]string, error) {
	if len(typed) > limit {
		return nil, invalid("the list has %d user ids, and the limit is %d", len(typed), limit)
	}
	ids, seen := make([]string, 0, len(typed)), make(map[string]bool, len(typed))
	for _, one := range typed {
		id, err := UserID(one)
		if err != nil {
			return nil, err
		}
		if !seen[id] {
			ids, seen[id] = append(ids, id), true
		}
	}
	return ids, nil
}

// UUID returns a uuid in its usual form.
func UUID(typed string) (string, error) {
	id, err := uuid.Parse(strings.TrimSpace(typed))
	if err != nil {
		return "", invalid("%.60q is not a uuid", typed)
	}
	return id.String(), nil
}

// Message returns the text of a chirp.
func Message(typed string) (string, error) { return Clean("message", typed, 1, 280) }

// Bio returns what a user says of themselves, which may be nothing.
func Bio(typed string) (string, error) { return Clean("bio", typed, 0, 160) }

// Name returns a display name. A run of spaces in it becomes one.
func Name(typed string) (string, error) {
	return Line("name", gap.ReplaceAllLiteralString(typed, " "), 1, 50)
}

// Line is [Clean] for one line with no control characters.
func Line(what, typed string, least, most int) (string, error) {
	line, err := Clean(what, typed, least, most)
	if strings.ContainsFunc(line, unicode.IsControl) {
		return "", invalid("the %s must be one line, with no control characters", what)
	}
	return line, err
}

// NewPassword is [Password] for one that is being chosen, which needs 8 characters however many bytes they have.
func NewPassword(typed string) (string, error) {
	if count := Length(typed); count < 8 {
		return "", invalid("the password has %d characters, and needs 8", count)
	}
	return Password(typed)
}

// Password returns a password in the form that is hashed. Spaces count, but the way in which a
// keyboard composes an accent does not. It takes every password that an account can have.
func Password(typed string) (string, error) {
	if len(typed) < 8 || len(typed) > 256 {
		return "", invalid("the password must be 8 to 256 bytes long")
	}
	return norm.NFC.String(typed), nil
}

// Normalize gives texts that look the same the same bytes, and removes the characters that turn text around.
func Normalize(typed string) string {
	return norm.NFC.String(strings.TrimSpace(lineEnd.ReplaceAllLiteralString(dropTurns(typed), "\n")))
}

// Length counts characters as people do, in grapheme clusters.
func Length(text string) (count int) {
	for clusters := graphemes.FromString(text); clusters.Next(); {
		count++
	}
	return count
}

// Clean returns a normalized text of least to most characters. What names it in an error, such as
// "title". It also limits the text to 10 KiB, as one character can have any number of bytes. A text
// with nothing visible counts as empty, and control characters other than tabs and line ends are refused.
func Clean(what, typed string, least, most int) (string, error) {
	if !utf8.ValidString(typed) {
		return "", invalid("the %s is not UTF-8", what)
	}
	text := Normalize(typed)
	if len(text) > maxBytes {
		return "", invalid("the %s is too long: the limit is %d characters and %d bytes", what, most, maxBytes)
	}
	if at := strings.IndexFunc(text, isControl); at >= 0 {
		return "", invalid("the %s has the control character %U", what, []rune(text[at:])[0])
	}
	if !visible.MatchString(text) {
		text = ""
	}
	switch count := Length(text); {
	case count == 0 && least > 0:
		return "", invalid("the %s is empty, or has nothing visible", what)
	case count < least:
		return "", invalid("the %s has %d characters, and needs %d", what, count, least)
	case count > most:
		return "", invalid("the %s has %d characters, and the limit is %d", what, count, most)
	}
	return text, nil
}

func invalid(format string, args ...any) error { return problem.New(problem.Invalid, format, args...) }
