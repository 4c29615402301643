package kit

import (
	"net/http"
	"regexp"
	"strings"
)

// KeyHeader makes a write safe to repeat. The gateway adds one to each write that has none.
const KeyHeader = "Idempotency-Key"

var (
	validKey = regexp.MustCompile(`^[ -~]{1,255}$`)

	// The IETF's draft makes the key a string of RFC 8941: in quotes, with \" and \\ inside.
	quotedKey = regexp.MustCompile(`^"((?:[^"\\]|\\["\\])+)"$`)
	unescape  = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

// commandID returns the id that a request's key gives to an actor's command, if it has a key. Logs of
// format 1 have a quoted key with its quotes, so that spelling is the alias.
func commandID(r *http.Request, actor string) (id, alias string, err error) {
	key := r.Header.Get(KeyHeader)
	if key == "" {
		return "", "", nil
	}
	if quoted := quotedKey.FindStringSubmatch(key); quoted != nil {
		key, alias = unescape.Replace(quoted[1]), actor+":"+key
	}
	if !validKey.MatchString(key) {
		return "", "", Invalid.Errorf("an Idempotency-Key is 1 to 255 printable ASCII characters")
	}
	return actor + ":" + key, alias, nil
}
