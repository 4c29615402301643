package friend

import (
	"net/http"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func (s *service) deleteAccount(w http.ResponseWriter, r *http.Request) error {
	asker, refusal := s.ownOrEndedSession(r)
	if asker.User == "" {
		return refusal
	}
	decide := eventstore.Refuse[user, time.Time](refusal) // A repeat still gets its first response.
	if refusal == nil {
		if err := s.confirmDeletion(w, r, asker.User); err != nil {
			return err
		}
		decide = deactivate(kit.Now(), kit.Now().Add(s.env.GracePeriod()).UTC().Truncate(time.Microsecond))
	}
	result, err := kit.Execute(w, r, s.users, kit.Write{Actor: asker.User, Entity: asker.User, Request: []any{"delete"}}, decide)
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusAccepted, map[string]any{"state": friendapi.Deactivated, "eraseAt": result.Answer})
}

// confirmDeletion asks for the password, so that a stolen token can't erase anyone.
func (s *service) confirmDeletion(w http.ResponseWriter, r *http.Request, id string) error {
	body, err := kit.Decode[struct{ Password string }](w, r)
	if err != nil {
		return err
	}
	if body.Password == "" {
		return kit.Invalid.Errorf("send the account's password, to confirm that you want it deleted")
	}
	return s.checkPassword(r, id, body.Password)
}
