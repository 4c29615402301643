package presence

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
	"github.com/chirper/chirper/kit/text"
)

func (s *service) routes() kit.Router {
	r := kit.NewRouter()
	r.Get("/api/presence", s.presence)
	r.Get(heartbeatsPath, s.heartbeats)
	archive.Serve(s.env, r, nil, archive.Value("presence", func(_ context.Context, user string) (status, error) {
		return s.hub.statuses([]string{user})[0], nil
	}))
	return r
}

func (s *service) presence(w http.ResponseWriter, r *http.Request) error {
	user, err := s.env.User(r)
	if err != nil {
		return err
	}
	if !kit.IsSocket(r) {
		return s.list(w, r)
	}
	return kit.ServeSocket(w, r, func(ctx context.Context, conn *kit.Socket) error {
		return s.hub.serve(ctx, user, conn, conn.Frames)
	})
}

func (s *service) list(w http.ResponseWriter, r *http.Request) error {
	users, err := kit.UserIDs(r, "users", text.MaxUsers)
	if err != nil {
		return err
	}
	if !s.hub.isSettled() {
		kit.MarkStale(w)
	}
	return kit.JSON(w, http.StatusOK, s.hub.statuses(users))
}

func (s *service) heartbeats(w http.ResponseWriter, r *http.Request) error {
	if err := s.env.CheckMember(r); err != nil {
		return err
	}
	return kit.ServeSocket(w, r, func(ctx context.Context, conn *kit.Socket) error { return s.hub.report(ctx, conn.Send) })
}
