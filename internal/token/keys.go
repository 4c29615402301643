// Package token signs and checks every token of the system. All keys derive from one deployment
// secret, so each process checks tokens by itself and asks nobody.
package token

import (
	"crypto/hmac"
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Keys holds one key for each kind of token, so that a token of one kind never passes as another.
type Keys struct {
	session, friend, scope, call key
}

// NewKeys derives the keys from a deployment's secret.
func NewKeys(secret []byte) *Keys {
	derive := func(purpose string) key {
		mac := hmac.New(sha256.New, secret)
		mac.Write([]byte("chirper " + purpose))
		return mac.Sum(nil)
	}
	return &Keys{session: derive("session"), friend: derive("friend"), scope: derive("scope"), call: derive("call")}
}

// A Token is a signed JWT and the time at which it stops passing.
type Token struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expiresAt"`
}

type key []byte

var parser = jwt.NewParser(jwt.WithValidMethods([]string{"HS256"}), jwt.WithExpirationRequired(), jwt.WithStrictDecoding())

func (k key) sign(subject string, expires time.Time) Token {
	claims := jwt.RegisteredClaims{Subject: subject, ExpiresAt: jwt.NewNumericDate(expires)}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(k))
	if err != nil {
		panic(err) // HMAC fails only on a key that is not a []byte.
	}
	return Token{Token: signed, ExpiresAt: claims.ExpiresAt.UTC()}
}

func (k key) check(signed string) (subject string, err error) {
	var claims jwt.RegisteredClaims
	_, err = parser.ParseWithClaims(signed, &claims, func(*jwt.Token) (any, error) { return []byte(k), nil })
	return claims.Subject, err
}

func bearer(r *http.Request) string {
	scheme, credentials, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(credentials)
}
