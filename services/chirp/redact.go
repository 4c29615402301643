package chirp

import (
	"cmp"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// Deleting a chirp takes it out of every read model. Its text stays in the log until it is erased.

// eraseAfterGrace erases a deleted or cancelled chirp's text when its grace period ends.
var eraseAfterGrace = eventstore.Timer[chirp]{
	Name: "erase",
	Due:  func(c chirp) time.Time { return c.EraseAt },
	Fire: func(c chirp, _ eventstore.Firing) []eventstore.Payload { return c.erasure() },
}

// eraseNow deletes a chirp, if need be, and erases its text with no grace period.
func eraseNow(c chirp) (bool, []eventstore.Payload, error) { return true, c.erasure(), nil }

func (c chirp) erasure() []eventstore.Payload {
	erased := chirpapi.ChirpErased{UserID: cmp.Or(c.Posted.UserID, c.Draft.UserID), UUID: cmp.Or(c.Posted.UUID, c.Draft.UUID)}
	switch {
	case erased.UUID == "":
		return []eventstore.Payload{unpostedErased{}}
	case c.Draft.waits():
		return []eventstore.Payload{c.Draft.unscheduled(time.Time{}), erased}
	case !c.visible():
		return []eventstore.Payload{erased}
	}
	return []eventstore.Payload{c.deleted(time.Time{}), erased}
}

// unpostedErased erases what no stream has seen: the hash of a request that was refused.
type unpostedErased struct{}

func (unpostedErased) EventType() string { return "UnpostedErased" }
func (unpostedErased) Private()          {}
func (unpostedErased) Erases()           {}
