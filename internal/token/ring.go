package token

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	lru "github.com/hashicorp/golang-lru/v2"
)

// A request's token is looked at several times, and a user's next request has the same. Remembering this
// many spares nearly all the parsing.
const remembered = 4096

const maxToken = 8 << 10

// ErrForged is the error of a token that no accepted secret has signed.
var ErrForged = errors.New("no key has signed this token")

// A ring is the secrets that are accepted at one moment, the oldest first. It never changes.
type ring struct {
	entries  []entry
	common   secret
	verified *lru.Cache[offered, verified]
}

type offered struct{ kind, signed string }

type verified struct {
	claims
	translated string // the same token, signed with the common secret
}

func newRing(entries []entry, common int) *ring {
	cache, _ := lru.New[offered, verified](remembered) // It fails only on a size below 1.
	return &ring{entries: entries, common: entries[common].Secret, verified: cache}
}

// newest returns the secret that signs clients' tokens.
func (r *ring) newest() secret {
	for _, e := range slices.Backward(r.entries) {
		if !e.From.After(time.Now()) {
			return e.Secret
		}
	}
	return r.common
}

var parser = jwt.NewParser(jwt.WithValidMethods([]string{"HS256"}), jwt.WithStrictDecoding(), jwt.WithoutClaimsValidation())

// verify checks a token's signature, and not its time.
func (r *ring) verify(kind, signed string) (verified, error) {
	if signed == "" || len(signed) > maxToken {
		return verified{}, ErrForged
	}
	if token, known := r.verified.Get(offered{kind, signed}); known {
		return token, nil
	}
	var token verified
	_, err := parser.ParseWithClaims(signed, &token.claims, func(*jwt.Token) (any, error) {
		var keys jwt.VerificationKeySet
		for _, e := range slices.Backward(r.entries) {
			keys.Keys = append(keys.Keys, e.Secret.key(kind))
		}
		return keys, nil
	})
	if err != nil || token.ExpiresAt == nil {
		return verified{}, ErrForged
	}
	signed = strings.Clone(signed) // It may be a small part of a large header.
	text := signed[:strings.LastIndexByte(signed, '.')]
	token.translated = text + "." + base64.RawURLEncoding.EncodeToString(mac(r.common.key(kind), text))
	r.verified.Add(offered{kind, signed}, token)
	return token, nil
}

type secret []byte

func (s secret) key(kind string) []byte { return mac(s, "chirper "+kind) }

func (s secret) sign(kind string, c claims) Token {
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(s.key(kind))
	if err != nil {
		panic(err) // HMAC fails only on a key that is not a []byte.
	}
	return Token{Token: signed, ExpiresAt: c.ExpiresAt.UTC()}
}

func mac(key []byte, text string) []byte {
	h := hmac.New(sha256.New, key)
	h.Write([]byte(text))
	return h.Sum(nil)
}
