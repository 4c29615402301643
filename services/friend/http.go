package friend

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/text"
)

func (s *service) routes() chi.Router {
	r := rest.NewRouter()
	r.Post("/api/users", rest.Handle(s.signUp))
	r.Post("/api/login", rest.Handle(s.signIn))
	r.Patch("/api/users/{id}", rest.Handle(s.edit))
	r.Put("/api/users/{id}/friends/{friendId}", rest.Handle(s.follow))
	r.Post("/api/users/{id}/friends", rest.Handle(s.follow)) // Lagom's
	r.Delete("/api/users/{id}/friends/{friendId}", rest.Handle(s.unfollow))
	r.Get("/api/users/{id}/friend-tokens", rest.Handle(s.friendTokens))

	lagging := r.With(rest.After(s.followers.consumer))
	lagging.Get("/api/users/{id}", rest.Handle(s.show))
	lagging.Get("/api/users/{id}/followers", rest.Handle(s.listFollowers))
	return r
}

type userAnswer struct {
	profile
	FollowerCount int `json:"followerCount"`
}

// lookUp reads the entity and not a read model, so it finds a user who signed up a moment ago.
func (s *service) lookUp(ctx context.Context, id string) (profile, error) {
	p, err := eventstore.Read(ctx, s.users, id, user.public)
	if err == nil && p.UserID == "" {
		err = noSuchUser(id)
	}
	return p, err
}

func (s *service) exists(ctx context.Context, id string) (bool, error) {
	return eventstore.Read(ctx, s.users, id, func(u user) bool { return u.UserID != "" })
}

func (s *service) show(w http.ResponseWriter, r *http.Request) error {
	id, err := rest.UserID(r, "id")
	if err != nil {
		return err
	}
	p, err := s.lookUp(r.Context(), id)
	if err != nil {
		return err
	}
	count, err := s.followers.count(r.Context(), id)
	if err != nil {
		return err
	}
	return rest.JSON(w, http.StatusOK, userAnswer{p, count})
}

func (s *service) edit(w http.ResponseWriter, r *http.Request) error {
	id, err := rest.Self(r, s.keys, "id")
	if err != nil {
		return err
	}
	body, err := rest.Decode[struct{ Name, Bio *string }](w, r)
	if err == nil && body.Name != nil {
		*body.Name, err = text.Name(*body.Name)
	}
	if err == nil && body.Bio != nil {
		*body.Bio, err = text.Bio(*body.Bio)
	}
	if err != nil {
		return err
	}
	count, err := s.followers.count(r.Context(), id)
	if err != nil {
		return err
	}
	write := rest.Write{Actor: id, Entity: id, Request: []any{"edit", body}}
	result, err := rest.Execute(w, r, s.users, write, func(u user) (userAnswer, []eventstore.Payload, error) {
		p, events, err := edit(id, body.Name, body.Bio)(u)
		return userAnswer{p, count}, events, err // The count is part of the answer that a repeat gets.
	})
	if err != nil {
		return err
	}
	return rest.JSON(w, http.StatusOK, result.Answer)
}

func (s *service) listFollowers(w http.ResponseWriter, r *http.Request) error {
	id, err := rest.UserID(r, "id")
	if err != nil {
		return err
	}
	if _, err := s.lookUp(r.Context(), id); err != nil {
		return err
	}
	return rest.PageOfIDs(w, r, s.followers.table, id)
}
