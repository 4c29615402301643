// Package chirpapi is the chirp service's contract: the events of its log. An event's key is the
// chirp's [Key].
package chirpapi

import (
	"strings"
	"time"
)

// Log is the name of the service and of its log.
const Log = "chirp"

// Key identifies a chirp. It starts with the author, which keeps one author's events in one partition.
func Key(author, uuid string) string { return author + "/" + uuid }

// A Ref names a chirp.
type Ref struct {
	UserID string `json:"userId"`
	UUID   string `json:"uuid"`
}

// Key returns the chirp's [Key].
func (r Ref) Key() string { return Key(r.UserID, r.UUID) }

// RefOf returns the chirp that has a [Key].
func RefOf(key string) Ref {
	author, uuid, _ := strings.Cut(key, "/")
	return Ref{author, uuid}
}

// ChirpPosted says that someone posted a chirp.
type ChirpPosted struct {
	UserID    string    `json:"userId"`
	UUID      string    `json:"uuid"`
	Message   string    `json:"message"`
	Timestamp time.Time `json:"timestamp"`

	// A reply names the chirp that it answers, and the first one of their thread.
	ReplyTo *Ref `json:"replyTo,omitempty"`
	Root    *Ref `json:"root,omitempty"`

	// Media is a pointer so that events can be compared with ==. Read it with [ChirpPosted.Pictures].
	Media *[]Picture `json:"media,omitempty"`
}

// ChirpDeleted says that a chirp was deleted, for good.
type ChirpDeleted struct {
	UserID string `json:"userId"`
	UUID   string `json:"uuid"`

	// Timestamp is the chirp's own, so that a consumer finds it in a timeline without a look-up.
	Timestamp time.Time `json:"timestamp"`

	// These are a reply's own too, for the same reason.
	ReplyTo *Ref `json:"replyTo,omitempty"`
	Root    *Ref `json:"root,omitempty"`

	// EraseAt is when [ChirpErased] follows, if a grace period comes first.
	EraseAt time.Time `json:"eraseAt,omitzero"`

	// PictureIDs are those of the pictures that it had.
	PictureIDs *[]string `json:"pictureIds,omitempty"`
}

func (ChirpPosted) EventType() string  { return "ChirpPosted" }
func (ChirpDeleted) EventType() string { return "ChirpDeleted" }
