package friend

import (
	"context"
	"net/http"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

func (s *service) blockRoutes(r kit.Router) {
	r.Put("/api/users/{id}/blocks/{otherId}", s.changeAvoided("block", func(ctx context.Context, id, other string) (change, error) {
		exists, err := s.mayReturn(ctx, other)
		return block(id, other, exists), err
	}))
	r.Delete("/api/users/{id}/blocks/{otherId}", s.changeAvoided("unblock", func(ctx context.Context, id, other string) (change, error) {
		return unblock(id, other), s.enforceNow(ctx, other, id)
	}))
	r.Put("/api/users/{id}/mutes/{otherId}", s.changeAvoided("mute", func(ctx context.Context, id, other string) (change, error) {
		exists, err := s.mayReturn(ctx, other)
		return mute(id, other, exists), err
	}))
	r.Delete("/api/users/{id}/mutes/{otherId}", s.changeAvoided("unmute", func(_ context.Context, id, other string) (change, error) {
		return unmute(id, other), nil
	}))
	r.Get("/api/users/{id}/blocks", s.listAvoided(func(u user) []string { return slices.Clone(u.Blocks) }))
	r.Get("/api/users/{id}/mutes", s.listAvoided(func(u user) []string { return slices.Clone(u.Mutes) }))
}

type change = eventstore.Decision[user, bool]

// changeAvoided returns the handler of one of the four writes. Prepare looks at the other user, and returns the decision.
func (s *service) changeAvoided(verb string, prepare func(ctx context.Context, id, other string) (change, error)) kit.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		id, err := s.env.Self(r, "id")
		if err != nil {
			return err
		}
		other, err := kit.UserID(r, "otherId")
		if err != nil {
			return err
		} else if other == id {
			return kit.Invalid.Errorf("you can't %s yourself", verb)
		}
		decide, err := prepare(r.Context(), id, other)
		if err != nil {
			return err
		}
		if _, err := kit.Execute(w, r, s.users, kit.Write{Actor: id, Entity: id, Request: []any{verb, other}}, decide); err != nil {
			return err
		}
		return kit.NoContent(w)
	}
}

// listAvoided returns a handler that pages through one of the user's own lists, in the order of ids.
func (s *service) listAvoided(list func(user) []string) kit.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		id, err := s.env.Self(r, "id")
		if err != nil {
			return err
		}
		page, err := kit.ByID.Range(r)
		if err != nil {
			return err
		}
		ids, err := eventstore.Read(r.Context(), s.users, id, list)
		if err != nil {
			return err
		}
		if ids = slices.DeleteFunc(ids, func(id string) bool { return id <= page.After }); len(ids) > page.Limit {
			return kit.Page(w, r, page, ids[:page.Limit], ids[page.Limit-1])
		}
		return kit.Page(w, r, page, ids, "")
	}
}

// mayReturn is also true of a hidden account, or its user could dodge a block by deactivating for a while.
func (s *service) mayReturn(ctx context.Context, id string) (bool, error) {
	return eventstore.Read(ctx, s.users, id, func(u user) bool { return u.UserID != "" && !u.isGone() })
}
