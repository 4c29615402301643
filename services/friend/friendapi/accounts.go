package friendapi

import "time"

// A State is what has become of an account. Others see an account only while it is [Active].
type State string

// The states of an account. It is active until an event says otherwise.
const (
	Active      State = "active"
	Suspended   State = "suspended"   // by an operator
	Deactivated State = "deactivated" // by its user, who can still come back
	Erasing     State = "erasing"     // every service is to erase what it holds; there is no way back
	Erased      State = "erased"      // every service has
)

// AccountStateChanged has an account's new state.
type AccountStateChanged struct {
	UserID string `json:"userId"`
	State  State  `json:"state"`

	// EraseAt is when the grace period ends, if one is running.
	EraseAt time.Time `json:"eraseAt,omitzero"`
}

func (AccountStateChanged) EventType() string { return "AccountStateChanged" }
