package chirp

import (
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
}

var entity = eventstore.Entity[chirp]{
	Events: []eventstore.Payload{chirpapi.ChirpPosted{}, chirpapi.ChirpDeleted{}},
	Apply:  apply,
}

func apply(c chirp, event eventstore.Payload) chirp {
	switch e := event.(type) {
	case chirpapi.ChirpPosted:
		c.Posted = e
	case chirpapi.ChirpDeleted:
		c.Deleted = true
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
		case c.Posted.Message != posted.Message:
			return time.Time{}, nil, chirpExists.Reject("a chirp with another text has the uuid %s", posted.UUID)
		}
		return c.Posted.Timestamp, nil, nil
	}
}

// remove answers with the chirp that it deletes.
func remove(c chirp) (chirpapi.ChirpPosted, []eventstore.Payload, error) {
	if !c.visible() {
		return chirpapi.ChirpPosted{}, nil, errNoSuchChirp
	}
	deleted := chirpapi.ChirpDeleted{UserID: c.Posted.UserID, UUID: c.Posted.UUID, Timestamp: c.Posted.Timestamp}
	return c.Posted, []eventstore.Payload{deleted}, nil
}
