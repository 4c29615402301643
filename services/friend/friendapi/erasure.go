package friendapi

import "time"

// A Step is one of the two in which an account is erased. Every participant does both.
type Step string

// The steps, in their order.
const (
	Originals Step = "originals" // erase what your own log holds of the user
	Copies    Step = "copies"    // read the others' logs to their ends, which drops what you copied from them
)

// ErasureRequested asks every service that takes part to do one step, and then to write [DataErased].
type ErasureRequested struct {
	UserID string `json:"userId"`
	Step   Step   `json:"step"`

	// RequestedAt tells one user's requests apart. The latest replaces those before it.
	RequestedAt time.Time `json:"requestedAt"`

	// Logs are those whose originals are gone, in the step [Copies].
	Logs []string `json:"logs,omitempty"`
}

// DataErased says that a service has done what was requested. It is in that service's own log, under
// the user's id.
type DataErased struct {
	UserID      string    `json:"userId"`
	Step        Step      `json:"step"`
	RequestedAt time.Time `json:"requestedAt"`
}

// ErasureConfirmed says that the saga has heard a participant's answer to the latest request.
type ErasureConfirmed struct {
	UserID      string `json:"userId"`
	Participant string `json:"participant"`
}

// UserErased says that a user's personal fields are gone for good. From then on their earlier events are
// streamed without them.
type UserErased struct {
	UserID string `json:"userId"`
}

// Erases implements [eventstore.Erasure].
func (UserErased) Erases() {}

func (UserErased) EventType() string       { return "UserErased" }
func (ErasureRequested) EventType() string { return "ErasureRequested" }
func (DataErased) EventType() string       { return "DataErased" }
func (ErasureConfirmed) EventType() string { return "ErasureConfirmed" }
