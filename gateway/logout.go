package gateway

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
)

// logoutTimeout leaves time to try a second instance after one that hangs.
const logoutTimeout = hangTimeout + time.Second

// logout is the gateway's own route, so that it clears the cookie even while the friend service is down. A
// copy of the token then stays good, and a header says so.
func (g *gateway) logout(w http.ResponseWriter, r *http.Request) error {
	token.ClearCookie(w, r)
	session, err := g.Keys.CheckSession(token.SessionToken(r))
	if err == nil && g.revocations.Check(session) == "" && !g.endSession(r, session) {
		w.Header().Set("Chirper-Session", "not-ended")
	}
	return kit.NoContent(w)
}

// endSession sends the request that the user could have sent, and reports whether the session has ended.
func (g *gateway) endSession(logout *http.Request, session token.Session) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(logout.Context()), logoutTimeout)
	defer cancel()
	r := logout.Clone(context.WithValue(ctx, chi.RouteCtxKey, nil)) // It is to be routed afresh.
	r.Method, r.Body, r.ContentLength = http.MethodDelete, http.NoBody, 0
	r.URL = &url.URL{Path: fmt.Sprintf("/api/users/%s/sessions/%d", session.User, session.Serial)}
	r.Header.Del(kit.KeyHeader)
	response := &statusOnly{header: http.Header{}}
	g.route(response, r)
	return response.status == http.StatusNoContent || response.status == http.StatusUnauthorized
}

type statusOnly struct {
	header http.Header
	status int
}

func (s *statusOnly) Header() http.Header         { return s.header }
func (s *statusOnly) WriteHeader(status int)      { s.status = status }
func (s *statusOnly) Write(b []byte) (int, error) { return len(b), nil }
