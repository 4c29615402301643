// Package likeapi is the like service's contract: the events of its log. An event's key is the
// chirp's, "author/uuid".
package likeapi

// Log is the name of the service and of its log.
const Log = "like"

// A Change is one person's change of mind about one chirp.
type Change struct {
	UserID  string `json:"userId"` // the chirp's author
	UUID    string `json:"uuid"`
	LikerID string `json:"likerId"`

	// Likes is the new total. A consumer that stores it, and doesn't count, can't count twice.
	Likes int `json:"likes"`
}

// ChirpLiked says that someone likes a chirp who did not.
type ChirpLiked Change

// ChirpUnliked says that someone took a like back.
type ChirpUnliked Change

func (ChirpLiked) EventType() string   { return "ChirpLiked" }
func (ChirpUnliked) EventType() string { return "ChirpUnliked" }
