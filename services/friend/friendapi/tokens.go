package friendapi

import "time"

// A Reason is why tokens were ended.
type Reason string

// The reasons. All but the first end friend tokens as well as sessions.
const (
	SignedOut        Reason = "signed_out"
	PasswordChanged  Reason = "password_changed"
	AccountSuspended Reason = "suspended"
	AccountDeleted   Reason = "deleted"
)

// TokensEnded is a revocation. Each token has a serial, and a user's serials rise, so a range of them says
// "this session", "all before it" or "all so far".
type TokensEnded struct {
	UserID string `json:"userId"`
	First  int64  `json:"first"`
	Last   int64  `json:"last"` // which is ended too
	Reason Reason `json:"reason"`

	// Until is when all those tokens have expired, and the revocation can be forgotten.
	Until time.Time `json:"until"`
}

func (TokensEnded) EventType() string { return "TokensEnded" }

// Covers reports whether a serial is in the range.
func (e TokensEnded) Covers(serial int64) bool { return e.First <= serial && serial <= e.Last }

// AccountLost is in no event. It is why a token is refused whose account a restore has lost.
const AccountLost Reason = "account_lost"
