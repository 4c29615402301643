package friend

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
)

// shown leaves out the accounts that are not active. Their follows stay, so they are back with the account.
func (s *service) shown(ctx context.Context, ids []string) ([]string, error) {
	return s.accounts.Keep(ctx, "", accounts.Screen.Sees, ids)
}

func (s *service) pageOfFollowers(w http.ResponseWriter, r *http.Request, id string) error {
	page, err := kit.ByID.Range(r)
	if err != nil {
		return err
	}
	ids, last, err := s.accounts.PageOfIDs(r.Context(), "", s.followers.table, id, page)
	if err != nil {
		return err
	}
	return kit.Page(w, r, page, ids, last)
}
