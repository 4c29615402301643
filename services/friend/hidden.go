package friend

import (
	"context"
	"net/http"
	"slices"

	"github.com/chirper/chirper/kit"
)

// shown leaves out the accounts that are not active. Their follows stay, so they are back with the account.
func (s *service) shown(ctx context.Context, ids []string) ([]string, error) {
	screen, err := s.accounts.Screen(ctx, "", ids...)
	return slices.DeleteFunc(ids, func(id string) bool { return !screen.Sees(id) }), err
}

// pageOfFollowers may respond with a short page, which still leads to the next.
func (s *service) pageOfFollowers(w http.ResponseWriter, r *http.Request, id string) error {
	page, err := kit.ByID.Range(r)
	if err != nil {
		return err
	}
	oneMore := page
	oneMore.Limit++
	entries, err := s.followers.table.Scan(r.Context(), id, oneMore)
	if err != nil {
		return err
	}
	var last string
	if len(entries) > page.Limit {
		entries, last = entries[:page.Limit], entries[page.Limit-1].Sort
	}
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.Sort
	}
	if ids, err = s.shown(r.Context(), ids); err != nil {
		return err
	}
	return kit.Page(w, r, page, ids, last)
}
