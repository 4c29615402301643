package friend

import (
	"net/http"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// deleteAccount asks for the password, so that a stolen token can't erase anyone.
func (s *service) deleteAccount(w http.ResponseWriter, r *http.Request) error {
	id, err := s.env.Self(r, "id")
	if err != nil {
		return err
	}
	body, err := kit.Decode[struct{ Password string }](w, r)
	if err != nil {
		return err
	}
	if body.Password == "" {
		return kit.Invalid.Errorf("send the account's password, to confirm that you want it deleted")
	}
	if err := s.checkPassword(r, id, body.Password); err != nil {
		return err
	}
	eraseAt := time.Now().Add(s.env.GracePeriod()).UTC().Truncate(time.Microsecond)
	result, err := kit.Execute(w, r, s.users, kit.Write{Actor: id, Entity: id, Request: []any{"delete"}}, deactivate(time.Now(), eraseAt))
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusAccepted, map[string]any{"state": friendapi.Deactivated, "eraseAt": result.Answer})
}
