package like

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// The {id} is the chirp's author. The gateway picks an instance by it.
func (s *service) routes() chi.Router {
	r := rest.NewRouter()
	r.Put("/api/chirps/{id}/{uuid}/likes/{likerId}", rest.Handle(s.like))
	r.Delete("/api/chirps/{id}/{uuid}/likes/{likerId}", rest.Handle(s.unlike))
	r.With(rest.After(s.likers.consumer)).Get("/api/chirps/{id}/{uuid}/likes", rest.Handle(s.listLikers))
	return r
}

func (s *service) like(w http.ResponseWriter, r *http.Request) error {
	change, err := s.change(r)
	if err != nil {
		return err
	}
	decide := like(change)
	if refusal := s.permit(r, change.LikerID, change.UserID); refusal != nil {
		// A repeat still gets its first answer. And this is no Rejection, so a retry with a new token works.
		decide = eventstore.Refuse[likes, int](refusal)
	}
	return s.execute(w, r, "like", change, decide)
}

// ownPermit asks nobody: the client brings the proof.
func (s *service) ownPermit(r *http.Request, liker, author string) error {
	if liker == author {
		return nil
	}
	return s.keys.CheckFriend(r.Header.Get("Friend-Token"), liker, author)
}

func (s *service) unlike(w http.ResponseWriter, r *http.Request) error {
	change, err := s.change(r)
	if err != nil {
		return err
	}
	return s.execute(w, r, "unlike", change, unlike(change))
}

func (s *service) change(r *http.Request) (change likeapi.Change, err error) {
	if change.LikerID, err = rest.Self(r, s.keys, "likerId"); err == nil {
		change.UserID, change.UUID, err = rest.ChirpParams(r)
	}
	return change, err
}

func (s *service) execute(w http.ResponseWriter, r *http.Request, name string, change likeapi.Change, decide eventstore.Decision[likes, int]) error {
	write := rest.Write{Actor: change.LikerID, Entity: chirpapi.Key(change.UserID, change.UUID), Request: []any{name}}
	result, err := rest.Execute(w, r, s.likes, write, decide)
	if err != nil {
		return err
	}
	return rest.JSON(w, http.StatusOK, map[string]int{"likes": result.Answer})
}

func (s *service) listLikers(w http.ResponseWriter, r *http.Request) error {
	author, uuid, err := rest.ChirpParams(r)
	if err != nil {
		return err
	}
	return rest.PageOfIDs(w, r, s.likers.table, chirpapi.Key(author, uuid))
}
