package rest

import (
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/text"
	"github.com/chirper/chirper/internal/token"
)

// UserID returns the user id in a path parameter.
func UserID(r *http.Request, name string) (string, error) { return text.UserID(param(r, name)) }

// Self is UserID for a route that only that user may call.
func Self(r *http.Request, keys *token.Keys, name string) (string, error) {
	signedIn, err := keys.User(r)
	if err != nil {
		return "", err
	}
	id, err := UserID(r, name)
	if err == nil && id != signedIn {
		return "", problem.New(problem.Forbidden, "you are signed in as %s, and only %s may do this", signedIn, id)
	}
	return id, err
}

// ChirpParams returns the {id} and {uuid} of a path.
func ChirpParams(r *http.Request) (author, uuid string, err error) {
	if author, err = UserID(r, "id"); err == nil {
		uuid, err = text.UUID(param(r, "uuid"))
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
