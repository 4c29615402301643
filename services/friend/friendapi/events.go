// Package friendapi is the friend service's contract: the events of its log. An event's key is its
// user's id. A friend is an account that one follows, which need not follow back.
package friendapi

// Log is the name of the service and of its log.
const Log = "friend"

// UserCreated says that someone signed up.
type UserCreated struct {
	UserID string `json:"userId"`
	Name   string `json:"name"`

	// Account tells this account from one that had the same id before a restore. It is the time of the
	// sign-up in Unix milliseconds, and absent from events of the first release.
	Account int64 `json:"account,omitempty"`
}

// ProfileChanged has a user's whole profile after a change.
type ProfileChanged struct {
	UserID string `json:"userId"`
	Name   string `json:"name"`
	Bio    string `json:"bio"`
}

// FriendAdded says that a user follows a friend whom they did not.
type FriendAdded struct {
	UserID   string `json:"userId"`
	FriendID string `json:"friendId"`
}

// FriendRemoved says that a user stopped following a friend.
type FriendRemoved FriendAdded

func (UserCreated) EventType() string    { return "UserCreated" }
func (ProfileChanged) EventType() string { return "ProfileChanged" }
func (FriendAdded) EventType() string    { return "FriendAdded" }
func (FriendRemoved) EventType() string  { return "FriendRemoved" }
