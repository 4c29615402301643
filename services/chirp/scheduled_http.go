package chirp

import (
	"net/http"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// maxOverdue lets a request through that an outage has kept in an outbox. An earlier time is a slip of the hand.
const maxOverdue = 24 * time.Hour

func (s *service) scheduledRoutes(r kit.Router) {
	current := r.With(kit.AfterHead(s.timelines.Chirps))
	current.Get("/api/scheduled/{id}", s.listScheduled)
	current.Put("/api/scheduled/{id}/{uuid}", s.schedule)
	r.Delete("/api/scheduled/{id}/{uuid}", s.cancel)
}

func (s *service) listScheduled(w http.ResponseWriter, r *http.Request) error {
	author, err := s.env.Self(r, "id")
	if err != nil {
		return err
	}
	list, err := s.scheduledBy(r.Context(), author)
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, list[:min(len(list), maxScheduled)]) // Requests that race can pass the limit.
}

func (s *service) schedule(w http.ResponseWriter, r *http.Request) error {
	ref, err := s.ownChirp(r)
	if err != nil {
		return err
	}
	message, at, err := readSchedule(w, r)
	if err != nil {
		return err
	}
	waiting, _, err := s.scheduled.Find(r.Context(), ref.UserID, "")
	if err != nil {
		return err
	}
	earliest, err := s.nowFor(r.Context(), message)
	if err != nil {
		return err
	}
	decide := schedule(ref, message, at, earliest, len(waiting))
	if now().Sub(at) > maxOverdue { // A repeat still gets its first response.
		decide = eventstore.Refuse[chirp, struct{}](kit.Invalid.Errorf("at is more than a day in the past"))
	}
	write := kit.Write{Actor: ref.UserID, Entity: ref.Key(), Request: []any{"schedule", message, at}}
	if _, err := kit.Execute(w, r, s.chirps, write, decide); err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, scheduledChirp{UUID: ref.UUID, Message: message, At: at})
}

func readSchedule(w http.ResponseWriter, r *http.Request) (message string, at time.Time, _ error) {
	body, err := kit.Decode[struct {
		Message, At string
		ReplyTo     any
		Media       []any
	}](w, r)
	if err != nil {
		return "", at, err
	}
	if body.ReplyTo != nil || len(body.Media) > 0 {
		return "", at, kit.Invalid.Errorf("a scheduled chirp is text alone: it can't be a reply or have pictures")
	}
	if at, err = parseTime(body.At); err != nil {
		return "", at, kit.Invalid.Errorf("at must be a date and a time with its zone, such as 2030-05-01T09:00:00+02:00, unlike %.50q", body.At)
	} else if at.After(now().AddDate(1, 0, 0)) {
		return "", at, kit.Invalid.Errorf("at is more than a year ahead")
	}
	message, err = text.Message(body.Message)
	return message, at, err
}

// parseTime reads RFC 3339, also in lower case, with a space for the T, or without seconds.
func parseTime(typed string) (time.Time, error) {
	typed = strings.Replace(strings.ToUpper(strings.TrimSpace(typed)), " ", "T", 1)
	at, err := time.Parse(time.RFC3339, typed)
	if err != nil {
		at, err = time.Parse("2006-01-02T15:04Z07:00", typed)
	}
	return at.UTC(), err
}

func (s *service) cancel(w http.ResponseWriter, r *http.Request) error {
	ref, err := s.ownChirp(r)
	if err != nil {
		return err
	}
	write := kit.Write{Actor: ref.UserID, Entity: ref.Key(), Request: []any{"cancel"}}
	if _, err := kit.Execute(w, r, s.chirps, write, cancel(now().Add(s.env.GracePeriod()))); err != nil {
		return err
	}
	return kit.NoContent(w)
}

func (s *service) ownChirp(r *http.Request) (chirpapi.Ref, error) {
	if _, err := s.env.Self(r, "id"); err != nil {
		return chirpapi.Ref{}, err
	}
	return chirpParams(r)
}
