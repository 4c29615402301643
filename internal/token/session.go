package token

import (
	"errors"
	"net/http"
	"time"
)

// SessionLife is how long a sign-in lasts.
const SessionLife = 30 * 24 * time.Hour

// AnyAccount is the account of a session that a holder of the secret vouches for, with no sign-in.
const AnyAccount = -1

// A Session is one sign-in, as its token tells of it.
type Session struct {
	User string

	// Serial tells a user's sessions apart, and puts them in order. It is the time of the sign-in in Unix
	// milliseconds, moved on as far as it takes to be above the user's last. So it rises even where clocks
	// differ, and a restore, which would set a counter back, doesn't.
	//
	// A token of the first release has none. Its expiry in Unix seconds stands in, which is below all others.
	Serial int64

	// Account tells the user's account from others that have had the same id. It is when that was
	// created, in Unix milliseconds, or 0 if the first release created it.
	Account int64
}

// Began returns when the user signed in.
func (s Session) Began() time.Time {
	if s.ofFirstRelease() {
		return time.Unix(s.Serial, 0).Add(-SessionLife).UTC()
	}
	return time.UnixMilli(s.Serial).UTC()
}

// Expires returns when the session's token does.
func (s Session) Expires() time.Time { return s.Began().Add(SessionLife).Truncate(time.Second) }

// Belongs reports whether this is a session of an account. A token of the first release names none, but it
// can't be of an account that is younger than itself.
func (s Session) Belongs(account int64) bool {
	if s.ofFirstRelease() {
		return s.Began().Unix() >= account/1000
	}
	return s.Account == account || s.Account == AnyAccount
}

// In milliseconds this is 1973, and in seconds the year 5138.
func (s Session) ofFirstRelease() bool { return s.Serial < 1e11 }

// Issue returns a session's token.
func (k *Keys) Issue(s Session) Token {
	c := about(s.User, s.Expires())
	c.Serial, c.Account = s.Serial, s.Account
	return k.current().newest().sign(sessionKind, c)
}

// Session returns a token for whoever has a user id. It is in no list of sessions.
func (k *Keys) Session(userID string, issued time.Time) Token {
	return k.Issue(Session{User: userID, Serial: issued.UnixMilli(), Account: AnyAccount})
}

// CheckSession returns the session of a token, also with [ErrExpired]. It knows nothing of revocations.
func (k *Keys) CheckSession(signed string) (Session, error) {
	token, err := k.check(sessionKind, signed)
	if errors.Is(err, ErrForged) {
		return Session{}, err
	}
	return Session{User: token.Subject, Serial: token.serial(), Account: token.Account}, err
}

func (c claims) serial() int64 {
	if c.Serial == 0 {
		return c.ExpiresAt.Unix()
	}
	return c.Serial
}

// SessionToken returns a request's bearer token, or else its cookie.
func SessionToken(r *http.Request) string {
	if signed := bearer(r); signed != "" {
		return signed
	}
	if cookie, err := r.Cookie(cookieName); err == nil {
		return cookie.Value
	}
	return ""
}

// SignedIn returns a request's session. A service that has signed the request with [Keys.Call] has one too.
func (k *Keys) SignedIn(r *http.Request) (Session, error) {
	signed := SessionToken(r)
	if signed == "" {
		return Session{}, errSignedOut
	}
	if reason, _, voided := cutVoided(signed); voided {
		return Session{}, Ended(reason)
	}
	session, err := k.CheckSession(signed)
	if err == nil {
		return session, nil
	}
	if account, valid := k.caller(r); valid {
		return Session{User: account, Serial: time.Now().UnixMilli(), Account: AnyAccount}, nil
	}
	return Session{}, errNotValid
}

// User returns who is signed in.
func (k *Keys) User(r *http.Request) (string, error) {
	session, err := k.SignedIn(r)
	return session.User, err
}
