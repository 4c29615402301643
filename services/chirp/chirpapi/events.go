// Package chirpapi is the chirp service's contract: the events of its log. An event's key is the
// chirp's [Key].
package chirpapi

import "time"

// Log is the name of the service and of its log.
const Log = "chirp"

// Key identifies a chirp. It starts with the author, which keeps one author's events in one partition.
func Key(author, uuid string) string { return author + "/" + uuid }

// ChirpPosted says that someone posted a chirp.
type ChirpPosted struct {
	UserID    string    `json:"userId"`
	UUID      string    `json:"uuid"`
	Message   string    `json:"message"`
	Timestamp time.Time `json:"timestamp"`
}

// ChirpDeleted says that its author deleted a chirp, for good.
type ChirpDeleted struct {
	UserID string `json:"userId"`
	UUID   string `json:"uuid"`

	// Timestamp is the chirp's own, so that a consumer finds it in a timeline without a look-up.
	Timestamp time.Time `json:"timestamp"`
}

func (ChirpPosted) EventType() string  { return "ChirpPosted" }
func (ChirpDeleted) EventType() string { return "ChirpDeleted" }
