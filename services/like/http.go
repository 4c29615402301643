package like

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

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
		// Refusing as a decision lets a repeat get its first answer, though its token has since expired.
		decide = func(likes) (int, []eventstore.Payload, error) { return 0, nil, refusal }
	}
	return s.execute(w, r, "like", change, decide)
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
		change.UserID, change.UUID, err = rest.Chirp(r)
	}
	return change, err
}

func (s *service) execute(w http.ResponseWriter, r *http.Request, name string, change likeapi.Change, decide eventstore.Decision[likes, int]) error {
	write := rest.Write{Actor: change.LikerID, Entity: chirpapi.Key(change.UserID, change.UUID), Request: []any{name}}
	result, err := rest.Execute(w, r, s.chirps, write, decide)
	if err != nil {
		return err
	}
	return rest.JSON(w, http.StatusOK, map[string]int{"likes": result.Answer})
}

func (s *service) listLikers(w http.ResponseWriter, r *http.Request) error {
	author, uuid, err := rest.Chirp(r)
	if err != nil {
		return err
	}
	return rest.IDs(w, r, s.likers.table, chirpapi.Key(author, uuid))
}
