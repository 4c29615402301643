package chirp

import (
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

func (s *service) routes() kit.Router {
	r := kit.NewRouter()
	r.Post("/api/chirps/{id}", s.post)
	r.Post("/api/chirps/live/{id}", s.post) // Lagom's
	r.Delete("/api/chirps/{id}/{uuid}", s.remove)

	lagging := r.With(kit.After(s.timelines.Chirps, s.timelines.Counts))
	lagging.Get("/api/chirps/{id}", s.list)
	lagging.Get("/api/chirps/{id}/{uuid}", s.show)
	lagging.Get("/api/chirpstream/live", s.live)
	lagging.Get("/api/chirpstream/history", s.history)
	lagging.Get("/api/chirps/live", s.live)       // Lagom's
	lagging.Get("/api/chirps/history", s.history) // Lagom's
	return r
}

func (s *service) post(w http.ResponseWriter, r *http.Request) error {
	author, err := s.env.Self(r, "id")
	if err != nil {
		return err
	}
	posted, err := readPost(w, r, author)
	if err != nil {
		return err
	}
	write := kit.Write{Actor: author, Entity: chirpapi.Key(author, posted.UUID), Request: []any{"post", posted.Message}}
	result, err := kit.Execute(w, r, s.chirps, write, post(posted))
	if err != nil {
		return err
	}
	posted.Timestamp = result.Answer
	return respondWith(w, http.StatusCreated, posted)
}

func readPost(w http.ResponseWriter, r *http.Request, author string) (chirpapi.ChirpPosted, error) {
	posted := chirpapi.ChirpPosted{UserID: author, Timestamp: time.Now().UTC().Truncate(time.Microsecond)}
	body, err := kit.Decode[struct{ UserID, UUID, Message string }](w, r)
	if err != nil {
		return posted, err
	}
	if named, _ := text.UserID(body.UserID); body.UserID != "" && named != author {
		return posted, kit.Invalid.Errorf("the body's userId is not %s, whom the path names", author)
	}
	if posted.Message, err = text.Message(body.Message); err != nil {
		return posted, err
	}
	switch key := r.Header.Get(kit.KeyHeader); {
	case body.UUID != "":
		posted.UUID, err = text.UUID(body.UUID)
	case key != "": // A retry must meet the same entity, which is what remembers the key.
		posted.UUID = uuid.NewSHA1(uuid.NameSpaceURL, []byte(chirpapi.Key(author, key))).String()
	default:
		posted.UUID = uuid.NewString()
	}
	return posted, err
}

func (s *service) remove(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.env.Self(r, "id"); err != nil {
		return err
	}
	author, id, err := kit.ChirpParams(r)
	if err != nil {
		return err
	}
	write := kit.Write{Actor: author, Entity: chirpapi.Key(author, id), Request: []any{"delete"}}
	result, err := kit.Execute(w, r, s.chirps, write, remove)
	if err != nil {
		return err
	}
	return respondWith(w, http.StatusOK, result.Answer)
}

// respondWith shows the chirp as it was posted, with no likes, so that a repeat gets the same chirp.
func respondWith(w http.ResponseWriter, status int, posted chirpapi.ChirpPosted) error {
	chirp := timeline.NewChirp(posted)
	chirp.Liked = new(false)
	return kit.JSON(w, status, chirp)
}

func (s *service) show(w http.ResponseWriter, r *http.Request) error {
	author, id, err := kit.ChirpParams(r)
	if err != nil {
		return err
	}
	c, err := eventstore.Read(r.Context(), s.chirps, chirpapi.Key(author, id), func(c chirp) chirp { return c })
	if err != nil {
		return err
	}
	if !c.visible() {
		return errNoSuchChirp
	}
	one := []timeline.Chirp{timeline.NewChirp(c.Posted)}
	if err := s.fill(r.Context(), s.reader(r), one); err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, one[0])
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
	chirps, last, err := s.timelines.Page(r.Context(), []string{author}, page)
	if err == nil {
		err = s.fill(r.Context(), s.reader(r), chirps)
	}
	if err != nil {
		return err
	}
	return kit.Page(w, r, page, chirps, last)
}

// reader is empty unless someone is signed in. Chirps are public.
func (s *service) reader(r *http.Request) string {
	id, _ := s.env.User(r)
	return id
}
