package chirp

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// chirp is the state of one author's uuid.
type chirp struct {
	Posted  chirpapi.ChirpPosted `json:"posted"`
	Deleted bool                 `json:"deleted"`
	EraseAt time.Time            `json:"eraseAt,omitzero"` // while it is deleted or cancelled, and still has its text
	Draft   draft                `json:"draft,omitzero"`
	Reposts reposts              `json:"reposts,omitempty"`
}

var entity = eventstore.Entity[chirp]{
	Events: []eventstore.Payload{
		chirpapi.ChirpPosted{}, chirpapi.ChirpDeleted{}, chirpapi.ChirpErased{}, unpostedErased{},
		chirpapi.ChirpReposted{}, chirpapi.ChirpUnreposted{},
		chirpDrafted{}, chirpapi.ChirpScheduled{}, chirpapi.ChirpUnscheduled{}, chirpMissed{},
		friendapi.DataErased{},
	},
	Apply:  apply,
	Timers: []eventstore.Timer[chirp]{eraseAfterGrace},
}

func apply(c chirp, event eventstore.Payload) chirp {
	switch e := event.(type) {
	case chirpapi.ChirpPosted:
		c.Posted, c.EraseAt = e, time.Time{}
	case chirpapi.ChirpDeleted:
		c.Deleted, c.EraseAt = true, e.EraseAt
	case chirpapi.ChirpUnscheduled:
		c.EraseAt = e.EraseAt
	case chirpapi.ChirpErased, chirpapi.ChirpScheduled:
		c.EraseAt = time.Time{}
	case chirpapi.ChirpReposted:
		c.Reposts = c.Reposts.with(e.ReposterID, e.RepostedAt)
	case chirpapi.ChirpUnreposted:
		delete(c.Reposts, e.ReposterID)
	}
	c.Draft = c.Draft.apply(event)
	return c
}

var (
	errNoSuchChirp = kit.NotFound.Reject("there is no such chirp, or it was deleted")
	chirpExists    = kit.NewProblem("chirp_exists", http.StatusConflict)
)

func (c chirp) visible() bool { return c.Posted.UUID != "" && !c.Deleted }

// post answers with the chirp's timestamp. The same chirp again changes nothing, so a late retry
// can't bring back one that was deleted.
func post(posted chirpapi.ChirpPosted) eventstore.Decision[chirp, time.Time] {
	return func(c chirp) (time.Time, []eventstore.Payload, error) {
		switch {
		case c.Draft.waits():
			return time.Time{}, nil, chirpExists.Reject("a scheduled chirp has the uuid %s", posted.UUID)
		case c.Posted.UUID == "":
			return posted.Timestamp, []eventstore.Payload{posted}, nil
		case !sameChirp(c.Posted, posted):
			return time.Time{}, nil, chirpExists.Reject("another chirp has the uuid %s", posted.UUID)
		}
		return c.Posted.Timestamp, nil, nil
	}
}

// postUnless is post for a chirp that may be refused for a reason outside its entity. One that was posted
// before that reason arose still gets its first answer.
func postUnless(refusal error, posted chirpapi.ChirpPosted) eventstore.Decision[chirp, time.Time] {
	return func(c chirp) (time.Time, []eventstore.Payload, error) {
		if refusal != nil && c.Posted.UUID == "" {
			return time.Time{}, nil, refusal
		}
		return post(posted)(c)
	}
}

func sameChirp(a, b chirpapi.ChirpPosted) bool {
	return a.Message == b.Message && parentOf(a) == parentOf(b) && slices.Equal(a.Pictures(), b.Pictures())
}

// parentOf is zero unless the chirp is a reply.
func parentOf(posted chirpapi.ChirpPosted) chirpapi.Ref {
	return *cmp.Or(posted.ReplyTo, new(chirpapi.Ref))
}

// remove answers with the chirp that it deletes.
func remove(eraseAt time.Time) eventstore.Decision[chirp, chirpapi.ChirpPosted] {
	return func(c chirp) (chirpapi.ChirpPosted, []eventstore.Payload, error) {
		if !c.visible() {
			return chirpapi.ChirpPosted{}, nil, errNoSuchChirp
		}
		return c.Posted, []eventstore.Payload{c.deleted(eraseAt)}, nil
	}
}

func (c chirp) deleted(eraseAt time.Time) chirpapi.ChirpDeleted {
	deleted := chirpapi.ChirpDeleted{
		UserID: c.Posted.UserID, UUID: c.Posted.UUID, Timestamp: c.Posted.Timestamp,
		ReplyTo: c.Posted.ReplyTo, Root: c.Posted.Root, EraseAt: eraseAt,
	}
	if c.Posted.Media != nil {
		deleted.PictureIDs = new(c.Posted.PictureIDs())
	}
	return deleted
}
