package friend

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

const editRoute = "PATCH /api/users/{id}"

func (s *service) routes() kit.Router {
	r := kit.NewRouter()
	r.With(kit.Misplaced(editRoute, "bio", "avatar")).Post("/api/users", s.signUp)
	r.Post("/api/login", s.signIn)
	r.Get("/api/users/{id}/sessions", s.listSessions)
	r.Delete("/api/users/{id}/sessions", s.endOtherSessions)
	r.Delete("/api/users/{id}/sessions/{sessionId}", s.endSession)
	r.With(kit.Misplaced(editRoute, "name", "bio", "avatar")).Put("/api/users/{id}/password", s.changePassword)
	r.Post("/api/password-reset", s.resetPassword)
	r.With(kit.Misplaced("PUT /api/users/{id}/password", "password")).Patch("/api/users/{id}", s.edit)
	r.Delete("/api/users/{id}", s.deleteAccount)
	r.Put("/api/users/{id}/friends/{friendId}", s.follow)
	r.Post("/api/users/{id}/friends", s.follow) // Lagom's
	r.Delete("/api/users/{id}/friends/{friendId}", s.unfollow)
	r.With(kit.After(s.accounts.Projection)).Get("/api/users/{id}/friend-tokens", s.friendTokens)
	s.blockRoutes(r)
	s.serveArchive(r)

	lagging := r.With(kit.After(s.followers.projection, s.accounts.Projection))
	lagging.Get("/api/users/{id}", s.show)
	lagging.Get("/api/users/{id}/followers", s.listFollowers)
	return r
}

type userResponse struct {
	profile
	FollowerCount int  `json:"followerCount"`
	Followed      bool `json:"followed,omitempty"` // whether the count includes the reader
}

// lookUp reads the entity and not a read model, so it finds a user who signed up a moment ago.
func (s *service) lookUp(ctx context.Context, id string) (profile, error) {
	p, err := eventstore.Read(ctx, s.users, id, func(u user) *profile {
		if !u.isShown() {
			return nil
		}
		return new(u.public())
	})
	if p == nil {
		return profile{}, cmp.Or(err, noSuchUser(id))
	}
	return *p, err
}

func (s *service) show(w http.ResponseWriter, r *http.Request) error {
	id, err := kit.UserID(r, "id")
	if err != nil {
		return err
	}
	p, err := s.lookUp(r.Context(), id)
	if err != nil {
		return err
	}
	if p.Friends, err = s.shown(r.Context(), p.Friends); err != nil {
		return err
	}
	count, err := s.followers.count(r.Context(), id)
	if err != nil {
		return err
	}
	reader, _ := s.env.User(r) // Profiles are public.
	followed, err := s.followers.include(r.Context(), id, reader)
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, userResponse{p, count, followed})
}

func (s *service) edit(w http.ResponseWriter, r *http.Request) error {
	asker, err := s.ownSession(r)
	if err != nil {
		return err
	}
	id := asker.User
	body, err := kit.Decode[struct {
		Name, Bio *string
		Avatar    json.RawMessage

		UserID, Friends any // They are ignored in a whole profile that is sent back.
	}](w, r)
	if err != nil {
		return err
	}
	if body.Friends != nil && body.UserID == nil {
		return kit.Invalid.Errorf(`this route does nothing with "friends", so nothing was changed: use PUT or DELETE /api/users/{id}/friends/{friendId} for that`)
	}
	avatar, err := s.readAvatar(body.Avatar, id)
	if err != nil {
		return err
	}
	stored, err := s.lookUp(r.Context(), id) // What is sent back unchanged stays, even if it is older than today's rules.
	if err == nil && body.Name != nil && *body.Name != stored.Name {
		*body.Name, err = text.Name(*body.Name)
	}
	if err == nil && body.Bio != nil && *body.Bio != stored.Bio {
		*body.Bio, err = text.Bio(*body.Bio)
	}
	if err != nil {
		return err
	}
	count, err := s.followers.count(r.Context(), id)
	if err != nil {
		return err
	}
	write := kit.Write{Actor: id, Entity: id, Request: []any{"edit", struct{ Name, Bio *string }{body.Name, body.Bio}}}
	if avatar != nil {
		write.Request = append(write.Request, avatar.PictureID)
	}
	result, err := kit.Execute(w, r, s.users, write, func(u user) (userResponse, []eventstore.Payload, error) {
		if u.UserID != "" && !u.owns(asker) { // The gateway may still be reading a log that was restored.
			return userResponse{}, nil, errAccountLost
		}
		p, events, err := withAvatar(edit(id, body.Name, body.Bio), avatar)(u)
		return userResponse{profile: p, FollowerCount: count}, events, err // The count is part of the response that a repeat gets.
	})
	if err != nil {
		return err
	}
	if result.Answer.Friends, err = s.shown(r.Context(), result.Answer.Friends); err != nil {
		return eventstore.ErrOutcomeUnknown // Any other 503 would say that nothing has changed.
	}
	return kit.JSON(w, http.StatusOK, result.Answer)
}

func (s *service) listFollowers(w http.ResponseWriter, r *http.Request) error {
	id, err := kit.UserID(r, "id")
	if err != nil {
		return err
	}
	if _, err := s.lookUp(r.Context(), id); err != nil {
		return err
	}
	return s.pageOfFollowers(w, r, id)
}
