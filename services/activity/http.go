package activity

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/socket"
)

func (s *service) routes() chi.Router {
	r := rest.NewRouter()
	feed := r.With(rest.After(s.people.consumer, s.timelines.Chirps, s.timelines.Counts))
	feed.Get("/api/activity/{id}/feed", s.own(s.showFeed))
	feed.Get("/api/activity/{id}/live", s.ownSocket(s.live))
	feed.Get("/api/activity/{id}/history", s.ownSocket(s.history))
	feed.Get("/api/activity/{id}/updates", s.ownSocket(s.keepPageCurrent))

	r.With(rest.After(s.notifications.consumer)).Get("/api/activity/{id}/notifications", s.own(s.listNotifications))
	r.Post("/api/activity/{id}/notifications/read", s.own(s.markRead))
	return r
}

// own makes a route that is the named user's alone, as all here are.
func (s *service) own(handle func(w http.ResponseWriter, r *http.Request, user string) error) http.HandlerFunc {
	return rest.Handle(func(w http.ResponseWriter, r *http.Request) error {
		user, err := rest.Self(r, s.keys, "id")
		if err != nil {
			return err
		}
		return handle(w, r, user)
	})
}

func (s *service) ownSocket(talk func(ctx context.Context, conn *socket.Conn, user string) error) http.HandlerFunc {
	return s.own(func(w http.ResponseWriter, r *http.Request, user string) error {
		socket.Serve(w, r, func(ctx context.Context, conn *socket.Conn) error { return talk(ctx, conn, user) })
		return nil
	})
}

func (s *service) showFeed(w http.ResponseWriter, r *http.Request, user string) error {
	page, err := rest.NewestFirst.Range(r)
	if err != nil {
		return err
	}
	chirps, last, err := s.feed(r.Context(), user, page)
	if err != nil {
		return err
	}
	return rest.Page(w, r, page, chirps, last)
}

func (s *service) listNotifications(w http.ResponseWriter, r *http.Request, user string) error {
	page, err := rest.NewestFirst.Range(r)
	if err != nil {
		return err
	}
	list, last, err := s.notifications.page(r.Context(), user, page)
	if err != nil {
		return err
	}
	return rest.Page(w, r, page, list, last)
}

func (s *service) markRead(w http.ResponseWriter, r *http.Request, user string) error {
	body, err := rest.Decode[struct{ UpTo json.Number }](w, r)
	if err != nil {
		return err
	}
	upTo, err := body.UpTo.Int64()
	if err != nil || upTo < 0 {
		return problem.New(problem.Invalid, "upTo must be the id of a notification")
	}
	write := rest.Write{Actor: user, Entity: user, Request: []any{"read", upTo}}
	if _, err := rest.Execute(w, r, s.inboxes, write, markRead(user, upTo)); err != nil {
		return err
	}
	return rest.NoContent(w)
}
