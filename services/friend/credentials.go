package friend

import (
	"cmp"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// credentials are the part of a user's state that says who may act as them.
type credentials struct {
	Account      int64          `json:"account,omitempty"` // see [friendapi.UserCreated]
	PasswordHash string         `json:"passwordHash"`      // empty if they can't sign in
	Reset        resetRequested `json:"reset,omitzero"`    // the link that is still to be used

	Sessions    []sessionStarted `json:"sessions,omitempty"`    // those that have not been ended, the oldest first
	FirstSerial int64            `json:"firstSerial,omitempty"` // of the first session that there ever was
	LastSerial  int64            `json:"lastSerial,omitempty"`  // the highest that has been given out or ended
}

// These three are private, so they are in the log but on no stream.
type (
	passwordSet struct {
		Hash string `json:"hash"`
	}

	resetRequested struct {
		Hash      string    `json:"hash"` // of the code
		ExpiresAt time.Time `json:"expiresAt"`
	}

	sessionStarted struct {
		Serial    int64  `json:"serial"`
		UserAgent string `json:"userAgent,omitempty"`

		// A session that came with a new password knows the request that set it, by that request's own
		// session and its Idempotency-Key. A repeat of the request gets this session again.
		Replaces   int64  `json:"replaces,omitempty"`
		RequestKey string `json:"requestKey,omitempty"`
	}
)

func (passwordSet) EventType() string    { return "PasswordSet" }
func (resetRequested) EventType() string { return "ResetRequested" }
func (sessionStarted) EventType() string { return "SessionStarted" }

func (passwordSet) Private()    {}
func (resetRequested) Private() {}
func (sessionStarted) Private() {}

func (c credentials) apply(event eventstore.Payload) credentials {
	switch e := event.(type) {
	case friendapi.UserCreated:
		c.Account = e.Account
	case passwordSet:
		c.PasswordHash, c.Reset = e.Hash, resetRequested{}
	case resetRequested:
		c.Reset = e
	case sessionStarted:
		c.Sessions = append(c.liveSessions(time.UnixMilli(e.Serial)), e)
		c.FirstSerial, c.LastSerial = cmp.Or(c.FirstSerial, e.Serial), e.Serial
	case friendapi.TokensEnded:
		c.Sessions = slices.DeleteFunc(c.Sessions, func(s sessionStarted) bool { return e.Covers(s.Serial) })
		c.LastSerial = max(c.LastSerial, e.Last)
	}
	return c
}

// liveSessions returns a copy of those that have not expired.
func (c credentials) liveSessions(now time.Time) []sessionStarted {
	return slices.DeleteFunc(slices.Clone(c.Sessions), func(s sessionStarted) bool {
		return !kit.Session{Serial: s.Serial}.Expires().After(now)
	})
}

// copyOfCredentials returns credentials that are safe to keep.
func (c credentials) copyOfCredentials() credentials {
	c.Sessions = slices.Clone(c.Sessions)
	return c
}
