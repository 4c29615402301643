package friendapi

// UserBlocked says that a user blocked another. Neither sees the other, or is notified of them.
type UserBlocked struct {
	UserID  string `json:"userId"`
	OtherID string `json:"otherId"`
}

// UserUnblocked says that a user took back a block. It brings no follow back.
type UserUnblocked UserBlocked

// UserMuted says that a user wants nothing of another in their feed and notifications. The other must not learn of it.
type UserMuted UserBlocked

// UserUnmuted says that a user took back a mute.
type UserUnmuted UserBlocked

func (UserBlocked) EventType() string   { return "UserBlocked" }
func (UserUnblocked) EventType() string { return "UserUnblocked" }
func (UserMuted) EventType() string     { return "UserMuted" }
func (UserUnmuted) EventType() string   { return "UserUnmuted" }
