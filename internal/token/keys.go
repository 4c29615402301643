// Package token signs and checks every token of the system. All keys derive from secrets that the
// processes share, so each checks tokens by itself and asks nobody.
//
// A system starts with one secret, and each rotation adds another. The tokens that clients hold are signed
// with the newest. Processes talk to each other with the common one, which all of them have: even a program
// that has never heard of rotation. A gateway translates between the two.
package token

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/chirper/chirper/internal/machine"
)

// Each kind of token has its own key, so that it never passes as another kind.
const (
	sessionKind = "session"
	friendKind  = "friend"
	scopeKind   = "scope"
	callKind    = "call"
)

// ErrExpired is the error of a token that was good once.
var ErrExpired = jwt.ErrTokenExpired

// Keys sign and check tokens.
type Keys struct {
	ring atomic.Pointer[ring]

	path   string                    // of the secret's file; empty if the keys never change
	readAt atomic.Pointer[time.Time] // when it was last read

	reading    sync.Mutex
	unreadable bool // at the last reading
}

// NewKeys returns the keys of one secret. [Open] returns keys that follow rotations.
func NewKeys(secret []byte) *Keys {
	k := new(Keys)
	k.ring.Store(newRing([]entry{{Secret: secret}}, 0))
	return k
}

// A Token is a signed JWT and the time at which it stops passing.
type Token struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// claims are what a token says. The first release knows only the registered ones, and ignores the rest.
type claims struct {
	jwt.RegisteredClaims
	Serial  int64 `json:"ser,omitempty"`
	Account int64 `json:"acc,omitempty"`
}

func about(subject string, expires time.Time) claims {
	return claims{RegisteredClaims: jwt.RegisteredClaims{Subject: subject, ExpiresAt: jwt.NewNumericDate(expires)}}
}

// Sign returns a token of a kind of the caller's own, such as "ticket", which any process can check.
func (k *Keys) Sign(kind, subject string, expires time.Time) Token {
	return k.current().newest().sign("own "+kind, about(subject, expires))
}

// Check returns the subject of a token from [Keys.Sign]. It does so with [ErrExpired] too.
func (k *Keys) Check(kind, signed string) (subject string, err error) {
	token, err := k.check("own "+kind, signed)
	return token.Subject, err
}

// check returns what a token says, also with ErrExpired.
func (k *Keys) check(kind, signed string) (verified, error) {
	token, err := k.current().verify(kind, signed)
	if err == nil && !machine.Now().Before(token.ExpiresAt.Time) {
		err = ErrExpired
	}
	return token, err
}

func bearer(r *http.Request) string {
	scheme, credentials, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(credentials)
}
