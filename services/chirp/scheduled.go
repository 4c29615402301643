package chirp

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// This file is the worked example of a timer. A scheduled chirp is in the same entity as the chirp that it
// becomes. So a change, a cancel and the timer come one after another, and each sees what the others did.

// A draft is a chirp that has been scheduled.
type draft struct {
	chirpapi.Ref
	Message string    `json:"message"`
	At      time.Time `json:"at"`           // zero once it is posted or cancelled
	Due     time.Time `json:"due,omitzero"` // zero then too, and if its time was missed
}

func (d draft) waits() bool { return !d.At.IsZero() }

// chirpDrafted is private, so the text is in the log but on no stream.
type chirpDrafted struct {
	Message string    `json:"message"`
	Due     time.Time `json:"due"`
}

// chirpMissed says that the author's account was not active when the time came.
type chirpMissed struct{}

func (chirpDrafted) EventType() string { return "ChirpDrafted" }
func (chirpDrafted) Private()          {}
func (e *chirpDrafted) Redact()        { e.Message = "" }
func (chirpMissed) EventType() string  { return "ChirpMissed" }
func (chirpMissed) Private()           {}

func (d draft) apply(event eventstore.Payload) draft {
	switch e := event.(type) {
	case chirpDrafted:
		d.Message, d.Due = e.Message, e.Due
	case chirpapi.ChirpScheduled:
		d.UserID, d.UUID, d.At = e.UserID, e.UUID, e.At
	case chirpMissed:
		d.Due = time.Time{}
	case chirpapi.ChirpUnscheduled:
		d = draft{Ref: d.Ref}
	}
	return d
}

func (d draft) unscheduled(eraseAt time.Time) chirpapi.ChirpUnscheduled {
	return chirpapi.ChirpUnscheduled{UserID: d.UserID, UUID: d.UUID, EraseAt: eraseAt}
}

// maxScheduled is how many chirps of one author may wait.
const maxScheduled = 100

var errPosted = chirpExists.Reject("that chirp has already been posted")

// schedule also changes a chirp that waits. It is told how many of its author's do.
func schedule(ref chirpapi.Ref, message string, at, now time.Time, waiting int) eventstore.Decision[chirp, struct{}] {
	// A timer fires once for each time. One that is past may be the one that was missed, so it is due from now.
	due := slices.MaxFunc([]time.Time{at, now}, time.Time.Compare)
	return func(c chirp) (struct{}, []eventstore.Payload, error) {
		switch d := c.Draft; {
		case c.Posted.UUID != "":
			return struct{}{}, nil, errPosted
		case !d.waits() && waiting >= maxScheduled:
			return struct{}{}, nil, kit.Invalid.Reject("you have %d scheduled chirps, which is the limit", maxScheduled)
		case d.Message == message && d.At.Equal(at) && !d.Due.IsZero():
			return struct{}{}, nil, nil
		}
		scheduled := chirpapi.ChirpScheduled{UserID: ref.UserID, UUID: ref.UUID, At: at}
		return struct{}{}, []eventstore.Payload{chirpDrafted{message, due}, scheduled}, nil
	}
}

func cancel(eraseAt time.Time) eventstore.Decision[chirp, struct{}] {
	return func(c chirp) (struct{}, []eventstore.Payload, error) {
		switch {
		case c.Posted.UUID != "":
			return struct{}{}, nil, errPosted
		case !c.Draft.waits():
			return struct{}{}, nil, nil
		}
		return struct{}{}, []eventstore.Payload{c.Draft.unscheduled(eraseAt)}, nil
	}
}

// withPostTimer adds the timer that posts a draft. Without a directory, every account counts as active.
func withPostTimer(entity eventstore.Entity[chirp], directory *accounts.Directory) eventstore.Entity[chirp] {
	timer := eventstore.Timer[chirp]{Name: "post", Due: func(c chirp) time.Time { return c.Draft.Due }, Fire: postDraft}
	if directory != nil {
		timer.Prepare = missUnlessActive(directory)
	}
	entity.Timers = append(slices.Clip(entity.Timers), timer)
	return entity
}

func postDraft(c chirp, f eventstore.Firing) []eventstore.Payload {
	d := c.Draft
	posted := chirpapi.ChirpPosted{UserID: d.UserID, UUID: d.UUID, Message: d.Message, Timestamp: f.Now.Truncate(time.Microsecond)}
	return []eventstore.Payload{d.unscheduled(time.Time{}), posted}
}

func missDraft(chirp, eventstore.Firing) []eventstore.Payload {
	return []eventstore.Payload{chirpMissed{}}
}

// missUnlessActive first reads friend's log to its end, since after an outage the directory may not know of
// a suspension yet. If friend goes down while this process runs, chirps are still posted on time.
func missUnlessActive(directory *accounts.Directory) func(context.Context, eventstore.Firing) (eventstore.Effect[chirp], error) {
	catchUp := kit.CatchUp(directory.Projection)
	return func(ctx context.Context, f eventstore.Firing) (eventstore.Effect[chirp], error) {
		if err := catchUp(ctx, f.Due); err != nil && !errors.Is(err, kit.ErrSourceAway) {
			return nil, err
		}
		if state, err := directory.State(ctx, chirpapi.RefOf(f.Key).UserID); err != nil || state == friendapi.Active {
			return nil, err
		}
		return missDraft, nil
	}
}
