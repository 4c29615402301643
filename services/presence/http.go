package presence

import (
	"context"
	"net/http"
	"strings"
	"unicode"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/internal/text"
	"github.com/chirper/chirper/internal/token"
)

func (s *service) routes() chi.Router {
	r := rest.NewRouter()
	r.Get("/api/presence", rest.Handle(s.presence))
	r.With(s.Keys.Require(token.Member)).Get(beatsPath, s.beats)
	return r
}

func (s *service) presence(w http.ResponseWriter, r *http.Request) error {
	user, err := s.Keys.User(r)
	if err != nil {
		return err
	}
	if !socket.Requested(r) {
		return s.list(w, r)
	}
	socket.Serve(w, r, func(ctx context.Context, conn *socket.Conn) error {
		return s.hub.attend(ctx, user, conn, conn.Frames)
	})
	return nil
}

func (s *service) list(w http.ResponseWriter, r *http.Request) error {
	typed := strings.FieldsFunc(strings.Join(r.URL.Query()["users"], ","), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	users, err := text.UserIDs(typed, text.MaxUsers)
	if err != nil {
		return err
	}
	if !s.hub.isSettled() {
		rest.MarkStale(w)
	}
	return rest.JSON(w, http.StatusOK, s.hub.statuses(users))
}

func (s *service) beats(w http.ResponseWriter, r *http.Request) {
	socket.Serve(w, r, func(ctx context.Context, conn *socket.Conn) error { return s.hub.report(ctx, conn.Send) })
}
