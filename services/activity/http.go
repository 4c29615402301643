package activity

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/chirper/chirper/kit"
)

func (s *service) routes() kit.Router {
	r := kit.NewRouter()
	feed := r.With(s.accounts.After(s.people.projection, s.timelines.Chirps, s.timelines.Counts))
	feed.Get("/api/activity/{id}/feed", s.own(s.showFeed))
	feed.Get("/api/activity/{id}/live", s.ownSocket(s.live))
	feed.Get("/api/activity/{id}/history", s.ownSocket(s.history))
	feed.Get("/api/activity/{id}/updates", s.ownSocket(s.keepPageCurrent))

	r.With(s.accounts.After(s.notifications.projection, s.people.projection)).Get("/api/activity/{id}/notifications", s.own(s.listNotifications))
	r.Post("/api/activity/{id}/notifications/read", s.own(s.markRead))
	s.serveArchive(r)
	return r
}

// own makes a route that is the named user's alone, as all here are.
func (s *service) own(handle func(w http.ResponseWriter, r *http.Request, user string) error) kit.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		user, err := s.env.Self(r, "id")
		if err != nil {
			return err
		}
		return handle(w, r, user)
	}
}

func (s *service) ownSocket(talk func(ctx context.Context, socket *kit.Socket, user string) error) kit.Handler {
	return s.own(func(w http.ResponseWriter, r *http.Request, user string) error {
		return kit.ServeSocket(w, r, func(ctx context.Context, socket *kit.Socket) error { return talk(ctx, socket, user) })
	})
}

func (s *service) showFeed(w http.ResponseWriter, r *http.Request, user string) error {
	page, err := kit.NewestFirst.Range(r)
	if err != nil {
		return err
	}
	read := s.feed
	if reposts, err := includesReposts(r.URL.Query().Get("include")); err != nil {
		return err
	} else if reposts {
		read = s.readFeedWithReposts
	}
	chirps, last, err := read(r.Context(), user, page)
	if err != nil {
		return err
	}
	return kit.Page(w, r, page, chirps, last)
}

func (s *service) listNotifications(w http.ResponseWriter, r *http.Request, user string) error {
	page, err := kit.NewestFirst.Range(r)
	if err != nil {
		return err
	}
	list, last, err := s.notifications.page(r.Context(), user, page)
	if err != nil {
		return err
	}
	return kit.Page(w, r, page, list, last)
}

func (s *service) markRead(w http.ResponseWriter, r *http.Request, user string) error {
	body, err := kit.Decode[struct{ UpTo json.Number }](w, r)
	if err != nil {
		return err
	}
	upTo, err := body.UpTo.Int64()
	if err != nil || upTo < 0 {
		return kit.Invalid.Errorf("upTo must be a whole number, the id of a notification")
	}
	write := kit.Write{Actor: user, Entity: user, Request: []any{"read", upTo}}
	if _, err := kit.Execute(w, r, s.inboxes, write, markRead(user, upTo)); err != nil {
		return err
	}
	return kit.NoContent(w)
}
