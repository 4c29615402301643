package like

import (
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// The {id} is the chirp's author. The gateway picks an instance by it.
func (s *service) routes() kit.Router {
	r := kit.NewRouter()
	r.Put("/api/chirps/{id}/{uuid}/likes/{likerId}", s.like)
	r.Delete("/api/chirps/{id}/{uuid}/likes/{likerId}", s.unlike)
	r.With(s.accounts.After(s.likers.projection)).Get("/api/chirps/{id}/{uuid}/likes", s.listLikers)
	s.serveArchive(r)
	return r
}

func (s *service) like(w http.ResponseWriter, r *http.Request) error {
	change, err := s.change(r)
	if err != nil {
		return err
	}
	decide := like(change)
	if refusal := s.check(r, change); refusal != nil {
		// A repeat still gets its first response. And this is no Rejection, so a retry with a new token works.
		decide = eventstore.Refuse[likes, int](refusal)
	}
	return s.execute(w, r, "like", change, decide)
}

// check also takes a token for this one chirp, which comes with a reply or a repost.
func (s *service) check(r *http.Request, like likeapi.Change) error {
	refusal := s.permit(r, like.LikerID, like.UserID)
	if refusal != nil && s.env.CheckFriendToken(r, like.LikerID, chirpapi.Key(like.UserID, like.UUID)) != nil {
		return refusal
	}
	return s.accounts.CheckBlock(r.Context(), like.LikerID, like.UserID)
}

// checkFollower asks nobody: the client brings the proof.
func (s *service) checkFollower(r *http.Request, liker, author string) error {
	if liker == author {
		return nil
	}
	return s.env.CheckFriendToken(r, liker, author)
}

func (s *service) unlike(w http.ResponseWriter, r *http.Request) error {
	change, err := s.change(r)
	if err != nil {
		return err
	}
	return s.execute(w, r, "unlike", change, unlike(change))
}

func (s *service) change(r *http.Request) (change likeapi.Change, err error) {
	if change.LikerID, err = s.env.Self(r, "likerId"); err == nil {
		change.UserID, change.UUID, err = kit.ChirpParams(r)
	}
	return change, err
}

func (s *service) execute(w http.ResponseWriter, r *http.Request, name string, change likeapi.Change, decide eventstore.Decision[likes, int]) error {
	write := kit.Write{Actor: change.LikerID, Entity: chirpapi.Key(change.UserID, change.UUID), Request: []any{name}}
	result, err := kit.Execute(w, r, s.likes, write, decide)
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, map[string]int{"likes": result.Answer})
}
