package token

import (
	"net/http"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/forwarded"
)

const cookieName = "chirper_session"

// SetCookie keeps a browser signed in.
func SetCookie(w http.ResponseWriter, r *http.Request, session Token) {
	http.SetCookie(w, cookie(r, session.Token, int(time.Until(session.ExpiresAt).Seconds())))
}

// ClearCookie signs a browser out.
func ClearCookie(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, cookie(r, "", -1))
}

func cookie(r *http.Request, value string, maxAge int) *http.Cookie {
	return &http.Cookie{
		Name:     cookieName,
		Value:    value,
		Path:     "/",
		MaxAge:   maxAge,
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		Secure:   forwarded.Secure(r),
	}
}

// replaceSessionToken puts a token where the request's own was. A cookie must not become a header, which
// would hide a program's token in the query.
func replaceSessionToken(r *http.Request, signed string) {
	if dropCookie(r); bearer(r) != "" {
		r.Header.Set("Authorization", "Bearer "+signed)
	} else {
		r.AddCookie(cookie(r, signed, 0))
	}
}

// dropCookie takes the session's cookie out of a request, and leaves the others as they were sent.
func dropCookie(r *http.Request) {
	var others []string
	for pair := range strings.SplitSeq(strings.Join(r.Header.Values("Cookie"), ";"), ";") {
		if name, _, _ := strings.Cut(pair, "="); strings.TrimSpace(name) != cookieName && strings.TrimSpace(pair) != "" {
			others = append(others, strings.TrimSpace(pair))
		}
	}
	if r.Header.Del("Cookie"); len(others) > 0 {
		r.Header.Set("Cookie", strings.Join(others, "; "))
	}
}
