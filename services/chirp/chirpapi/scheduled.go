package chirpapi

import "time"

// ChirpScheduled says that a chirp is to be posted at a time, or that its time or text has changed. The
// text is on no stream until [ChirpPosted].
type ChirpScheduled struct {
	UserID string    `json:"userId"`
	UUID   string    `json:"uuid"`
	At     time.Time `json:"at"`
}

// ChirpUnscheduled says that a chirp waits no more. It was cancelled, or else [ChirpPosted] follows at once.
type ChirpUnscheduled struct {
	UserID string `json:"userId"`
	UUID   string `json:"uuid"`

	// EraseAt is when the text of a cancelled chirp will be erased.
	EraseAt time.Time `json:"eraseAt,omitzero"`
}

func (ChirpScheduled) EventType() string   { return "ChirpScheduled" }
func (ChirpUnscheduled) EventType() string { return "ChirpUnscheduled" }
