package token

import (
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/forwarded"
	"github.com/chirper/chirper/internal/problem"
)

const (
	sessionLife = 30 * 24 * time.Hour
	cookieName  = "chirper_session"
)

// Session returns a sign-in token.
func (k *Keys) Session(userID string, issued time.Time) Token {
	return k.session.sign(userID, issued.Add(sessionLife))
}

// User returns who is signed in, by the bearer token or else the cookie. It may be a service that
// has signed this request with [Keys.Call].
func (k *Keys) User(r *http.Request) (string, error) {
	signed := bearer(r)
	if cookie, err := r.Cookie(cookieName); signed == "" && err == nil {
		signed = cookie.Value
	}
	if signed == "" {
		return "", problem.New(problem.Unauthorized, "sign in first")
	}
	userID, err := k.session.check(signed)
	if err == nil {
		return userID, nil
	}
	if account, valid := k.caller(r); valid {
		return account, nil
	}
	return "", problem.New(problem.Unauthorized, "the sign-in token is not valid or has expired: sign in again")
}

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
