package token

import (
	"net/http"
)

// Translate prepares a request for a service. It signs the request's tokens with the common secret, and changes
// nothing that they say. So a service needs no other secret, and a rotation is nothing to it.
func (k *Keys) Translate(r *http.Request) {
	if bearer(r) != "" {
		dropCookie(r) // It has not been checked, and would count if the header were lost on the way.
	}
	ring := k.current()
	if len(ring.entries) == 1 {
		return
	}
	signed := SessionToken(r)
	for _, kind := range []string{sessionKind, scopeKind} {
		if token, err := ring.verify(kind, signed); err == nil {
			replaceSessionToken(r, token.translated)
			break
		}
	}
	if token, err := ring.verify(friendKind, r.Header.Get(FriendHeader)); err == nil {
		r.Header.Set(FriendHeader, token.translated)
	}
	if token, err := ring.verify(scopeKind, r.URL.Query().Get("token")); err == nil {
		query := r.URL.Query()
		query.Set("token", token.translated)
		r.URL.RawQuery = query.Encode()
	}
}
