package chirp

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

func (s *service) routes() kit.Router {
	r := kit.NewRouter()
	r.With(kit.Misplaced("PUT /api/scheduled/{id}/{uuid}", "at")).Post("/api/chirps/{id}", s.post)
	r.Post("/api/chirps/live/{id}", s.post) // Lagom's
	r.Delete("/api/chirps/{id}/{uuid}", s.remove)
	r.Put("/api/chirps/{id}/{uuid}/reposts/{userId}", s.repost)
	r.Delete("/api/chirps/{id}/{uuid}/reposts/{userId}", s.unrepost)
	s.scheduledRoutes(r)
	s.serveArchive(r)

	lagging := r.With(s.accounts.After(s.timelines.Chirps, s.timelines.Counts))
	lagging.Get("/api/chirps/{id}", s.list)
	lagging.Get("/api/chirps/{id}/{uuid}", s.show)
	lagging.Get("/api/chirps/{id}/{uuid}/thread", s.showThread)
	lagging.Get("/api/chirps/{id}/{uuid}/replies", s.listReplies)
	lagging.Get("/api/chirpstream/live", s.live)
	lagging.Get("/api/chirpstream/history", s.history)
	lagging.Get("/api/chirps/live", s.live)       // Lagom's
	lagging.Get("/api/chirps/history", s.history) // Lagom's
	return r
}

func (s *service) show(w http.ResponseWriter, r *http.Request) error {
	ref, err := chirpParams(r)
	if err != nil {
		return err
	}
	c, err := s.read(r.Context(), ref)
	if err != nil {
		return err
	}
	reader := s.reader(r)
	screen, err := s.accounts.Screen(r.Context(), reader, ref.UserID)
	if err != nil {
		return err
	}
	if c.Deleted || !screen.Sees(ref.UserID) {
		return errNoSuchChirp
	}
	one := []timeline.Chirp{timeline.NewChirp(c.ChirpPosted)}
	if err := s.finish(r.Context(), reader, one); err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, one[0])
}

// read asks the entity, so it is never behind. It fails with errNoSuchChirp for one that was never posted.
func (s *service) read(ctx context.Context, ref chirpapi.Ref) (timeline.Known, error) {
	c, err := eventstore.Read(ctx, s.chirps, ref.Key(), func(c chirp) timeline.Known {
		return timeline.Known{ChirpPosted: c.Posted, Deleted: c.Deleted}
	})
	if err == nil && c.UUID == "" {
		return c, errNoSuchChirp
	}
	return c, err
}

func (s *service) list(w http.ResponseWriter, r *http.Request) error {
	author, err := kit.UserID(r, "id")
	if err != nil {
		return err
	}
	page, err := kit.NewestFirst.Range(r)
	if err != nil {
		return err
	}
	reader := s.reader(r)
	chirps, last, err := s.timelines.PageFor(r.Context(), reader, accounts.Screen.Sees, []string{author}, page)
	if err == nil {
		err = s.finish(r.Context(), reader, chirps)
	}
	if err != nil {
		return err
	}
	return kit.Page(w, r, page, chirps, last)
}

// finish adds all that a reader is shown of some chirps beyond what was posted.
func (s *service) finish(ctx context.Context, reader string, chirps []timeline.Chirp) error {
	err := s.fill(ctx, reader, chirps)
	for i := range chirps {
		timeline.AddLikeToken(s.env, reader, &chirps[i])
	}
	return err
}

// reader is empty unless someone is signed in. Chirps are public.
func (s *service) reader(r *http.Request) string {
	id, _ := s.env.User(r)
	return id
}

func chirpParams(r *http.Request) (ref chirpapi.Ref, err error) {
	ref.UserID, ref.UUID, err = kit.ChirpParams(r)
	return ref, err
}
