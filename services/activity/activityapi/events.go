// Package activityapi is the activity service's contract: the events of its log. An event's key is
// the id of the user who is notified.
package activityapi

// Log is the name of the service and of its log.
const Log = "activity"

// The kinds of notification.
const (
	Like    = "like"
	Follow  = "follow"
	Mention = "mention"
	Reply   = "reply"
	Repost  = "repost"
)

// Notified says that a user was told of someone else's act.
type Notified struct {
	UserID  string `json:"userId"`
	ID      int64  `json:"id"` // counts the user's notifications from 1
	Kind    string `json:"kind"`
	ActorID string `json:"actorId"`
	Chirp   string `json:"chirp,omitempty"` // "author/uuid", of any kind but a follow
}

// NotificationsRead says that a user has read all notifications up to and including an id.
type NotificationsRead struct {
	UserID string `json:"userId"`
	UpTo   int64  `json:"upTo"`
}

func (Notified) EventType() string          { return "Notified" }
func (NotificationsRead) EventType() string { return "NotificationsRead" }
