package chirp

import (
	"cmp"
	"net/http"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// chirp is the state of one author's uuid.
type chirp struct {
	Posted  chirpapi.ChirpPosted `json:"posted"`
	Deleted bool                 `json:"deleted"`
	Reposts reposts              `json:"reposts,omitempty"`
}

var entity = eventstore.Entity[chirp]{
	Events: []eventstore.Payload{
		chirpapi.ChirpPosted{}, chirpapi.ChirpDeleted{},
		chirpapi.ChirpReposted{}, chirpapi.ChirpUnreposted{},
	},
	Apply: apply,
}

func apply(c chirp, event eventstore.Payload) chirp {
	switch e := event.(type) {
	case chirpapi.ChirpPosted:
		c.Posted = e
	case chirpapi.ChirpDeleted:
		c.Deleted = true
	case chirpapi.ChirpReposted:
		c.Reposts = c.Reposts.with(e.ReposterID, e.RepostedAt)
	case chirpapi.ChirpUnreposted:
		delete(c.Reposts, e.ReposterID)
	}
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
	return a.Message == b.Message && parentOf(a) == parentOf(b)
}

// parentOf is zero unless the chirp is a reply.
func parentOf(posted chirpapi.ChirpPosted) chirpapi.Ref {
	return *cmp.Or(posted.ReplyTo, new(chirpapi.Ref))
}

// remove answers with the chirp that it deletes.
func remove(c chirp) (chirpapi.ChirpPosted, []eventstore.Payload, error) {
	if !c.visible() {
		return chirpapi.ChirpPosted{}, nil, errNoSuchChirp
	}
	deleted := chirpapi.ChirpDeleted{
		UserID: c.Posted.UserID, UUID: c.Posted.UUID, Timestamp: c.Posted.Timestamp,
		ReplyTo: c.Posted.ReplyTo, Root: c.Posted.Root,
	}
	return c.Posted, []eventstore.Payload{deleted}, nil
}
