package friend

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

var errAccountLost = kit.SessionEnded(string(friendapi.AccountLost))

type sessionResponse struct {
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"createdAt"`
	UserAgent string    `json:"userAgent"`
	Current   bool      `json:"current"`
}

// ownSession returns the request's session, which must be of the user that the path names.
func (s *service) ownSession(r *http.Request) (kit.Session, error) {
	if _, err := s.env.Self(r, "id"); err != nil {
		return kit.Session{}, err
	}
	return s.env.Session(r)
}

// ownOrEndedSession is for a request that may end the token it is sent with, and so finds it ended when it is
// repeated. That session comes with its refusal, which is the response to anything but such a repeat.
func (s *service) ownOrEndedSession(r *http.Request) (asker kit.Session, refusal error) {
	asker, refusal = s.ownSession(r)
	id, _ := kit.UserID(r, "id")
	if ended, found := s.env.EndedSession(r); found && ended.User == id {
		asker = ended
	}
	return asker, refusal
}

func (s *service) listSessions(w http.ResponseWriter, r *http.Request) error {
	asker, err := s.ownSession(r)
	if err != nil {
		return err
	}
	c, err := s.credentialsOf(r.Context(), asker.User)
	if err != nil {
		return err
	}
	if !asker.Belongs(c.Account) {
		return errAccountLost
	}
	if c.indexOf(asker.Serial) < 0 {
		c.Sessions = append(c.Sessions, sessionStarted{Serial: asker.Serial, UserAgent: userAgent(r)})
	}
	return kit.JSON(w, http.StatusOK, c.describeSessions(asker.Serial))
}

// describeSessions puts the newest first.
func (c credentials) describeSessions(current int64) []sessionResponse {
	live, list := c.liveSessions(kit.Now()), []sessionResponse{}
	slices.SortFunc(live, func(a, b sessionStarted) int { return cmp.Compare(b.Serial, a.Serial) })
	for _, s := range live {
		list = append(list, sessionResponse{strconv.FormatInt(s.Serial, 10), kit.Session{Serial: s.Serial}.Began(), s.UserAgent, s.Serial == current})
	}
	return list
}

func (s *service) endSession(w http.ResponseWriter, r *http.Request) error {
	asker, refusal := s.ownOrEndedSession(r)
	if asker.User == "" {
		return refusal
	}
	id, err := kit.Param(r, "sessionId")
	if err != nil {
		return cmp.Or(refusal, err)
	}
	serial, err := strconv.ParseInt(id, 10, 64)
	if err != nil {
		return cmp.Or(refusal, kit.NotFound.Errorf("there is no session %.40q", id))
	}
	decide := endSession(asker, serial)
	if refusal != nil {
		decide = eventstore.Refuse[user, bool](refusal)
	}
	return s.end(w, r, asker, []any{"end session", serial}, decide)
}

func (s *service) endOtherSessions(w http.ResponseWriter, r *http.Request) error {
	asker, err := s.ownSession(r)
	if err != nil {
		return err
	}
	return s.end(w, r, asker, []any{"end all sessions but", asker.Serial}, endOtherSessions(asker, kit.Now()))
}

func (s *service) end(w http.ResponseWriter, r *http.Request, asker kit.Session, request []any, decide eventstore.Decision[user, bool]) error {
	if _, err := kit.Execute(w, r, s.users, kit.Write{Actor: asker.User, Entity: asker.User, Request: request}, decide); err != nil {
		return err
	}
	return kit.NoContent(w)
}
