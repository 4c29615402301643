package friend

import (
	"net/http"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// operatorRoutes are behind "chirper users". The gateway has checked the operator's token.
func (s *service) operatorRoutes() kit.Router {
	r := kit.NewRouter()
	r.Get("/api/operator/users/{id}", s.showAccount)
	r.Post("/api/operator/users/{id}/suspend", s.suspend(true))
	r.Post("/api/operator/users/{id}/unsuspend", s.suspend(false))
	r.Post("/api/operator/users/{id}/erase", s.eraseNow)
	r.Post("/api/operator/users/{id}/reset", s.createResetLink)
	r.Get("/api/operator/erased", s.listErased)
	r.Get("/api/operator/participants", s.listParticipants)
	r.Delete("/api/operator/participants/{name}", s.retire)
	return r
}

type accountResponse struct {
	UserID     string          `json:"userId"`
	Name       string          `json:"name,omitempty"`
	State      friendapi.State `json:"state"`
	EraseAt    time.Time       `json:"eraseAt,omitzero"`
	WaitingFor []string        `json:"waitingFor,omitempty"`
}

func (s *service) showAccount(w http.ResponseWriter, r *http.Request) error {
	id, err := kit.UserID(r, "id")
	if err != nil {
		return err
	}
	all, err := s.roster.names(r.Context())
	if err != nil {
		return err
	}
	account, err := eventstore.Read(r.Context(), s.users, id, func(u user) accountResponse {
		return accountResponse{u.UserID, u.Name, u.state(), u.Standing.EraseAt, u.waitingFor(all)}
	})
	if err != nil {
		return err
	} else if account.UserID == "" {
		return noSuchUser(id)
	}
	for i, participant := range account.WaitingFor {
		account.WaitingFor[i] = erasure.ServiceOf(participant)
	}
	account.WaitingFor = slices.Compact(account.WaitingFor)
	return kit.JSON(w, http.StatusOK, account)
}

func (s *service) suspend(suspended bool) kit.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		id, err := kit.UserID(r, "id")
		if err != nil {
			return err
		}
		return s.operate(w, r, id, suspend(id, suspended, kit.Now()))
	}
}

// eraseNow takes an unknown id only by force. It is either a slip, or that of someone who signed up after
// the backup that was restored here, and whom other services still know.
func (s *service) eraseNow(w http.ResponseWriter, r *http.Request) error {
	id, err := kit.UserID(r, "id")
	if err != nil {
		return err
	}
	force, now := r.URL.Query().Get("force") == "true", kit.Now()
	return s.operate(w, r, id, func(u user) (bool, []eventstore.Payload, error) {
		if u.UserID == "" && !force {
			return false, nil, noSuchUser(id)
		}
		u.UserID = id
		return true, startErasing(u, now), nil
	})
}

func (s *service) operate(w http.ResponseWriter, r *http.Request, id string, decide eventstore.Decision[user, bool]) error {
	write := kit.Write{Actor: "the operator", Entity: id, Request: []any{r.URL.RequestURI()}}
	if _, err := kit.Execute(w, r, s.users, write, decide); err != nil {
		return err
	}
	return s.showAccount(w, r)
}

func (s *service) listErased(w http.ResponseWriter, r *http.Request) error {
	if err := s.erasures.projection.CatchUp(r.Context()); err != nil { // A list that lacks an account is worse than none.
		return err
	}
	return kit.PageOfIDs(w, r, s.erasures.table, string(friendapi.Erased))
}
