package kit

import (
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/kit/text"
)

const maxParam = 1 << 10 // A key may be made of several, and the store takes 4 KiB.

// Param returns a path parameter as one line of 1 to 100 characters, without escapes or outer spaces.
// It is safe to use as a key. Case is kept.
func Param(r *http.Request, name string) (string, error) {
	value, err := text.Line(name, param(r, name), 1, 100)
	if len(value) > maxParam {
		return "", Invalid.Errorf("the %s is longer than %d bytes", name, maxParam)
	}
	return value, err
}

// UserID returns the user id in a path parameter.
func UserID(r *http.Request, name string) (string, error) { return text.UserID(param(r, name)) }

// UserIDs returns up to limit user ids from a query parameter, which has commas or spaces between them.
func UserIDs(r *http.Request, name string, limit int) ([]string, error) {
	list := strings.Join(r.URL.Query()[name], ",")
	return text.UserIDs(strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }), limit)
}

// UUID returns the uuid in a path parameter.
func UUID(r *http.Request, name string) (string, error) { return text.UUID(param(r, name)) }

// ChirpParams returns the {id} and {uuid} of a path, which together name a chirp.
func ChirpParams(r *http.Request) (author, uuid string, err error) {
	if author, err = UserID(r, "id"); err == nil {
		uuid, err = UUID(r, "uuid")
	}
	return author, uuid, err
}

// param undoes escapes, which chi leaves in whenever the path has a raw form.
func param(r *http.Request, name string) string {
	value := chi.URLParam(r, name)
	if r.URL.RawPath != "" {
		value, _ = url.PathUnescape(value) // The server has already parsed the path.
	}
	return value
}
