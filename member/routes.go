package member

import (
	"net/http"
	"slices"
	"strings"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/internal/token"
)

// routes are the service's under /api/, and those that every member has. Gateways pass on only the former.
func (m *Member) routes() http.Handler {
	own := rest.NewRouter()
	rest.Health(own, m.whenOpen(m.ready))
	internal := own.With(m.keys.Require(token.Member))
	internal.Method(http.MethodPost, locator.Path, m.locator)
	internal.Handle("/internal/*", m.whenOpen(func(w http.ResponseWriter, r *http.Request, s *state) error {
		s.internal.ServeHTTP(w, r)
		return nil
	}))
	telemetry.MountProfiles(own.With(m.keys.Require(token.Operator)))
	own.Get("/metrics", func(w http.ResponseWriter, r *http.Request) {
		telemetry.Metrics(m.state.Load().operated).ServeHTTP(w, r)
	})

	api := telemetry.Observe(m.config.Name, server.NewDoor(m.config.Name).Admit(m.whenOpen(func(w http.ResponseWriter, r *http.Request, s *state) error {
		s.Routes.ServeHTTP(w, r)
		return nil
	})))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/api/") {
			api.ServeHTTP(w, r)
		} else {
			own.ServeHTTP(w, r)
		}
	})
}

func (m *Member) whenOpen(handle func(http.ResponseWriter, *http.Request, *state) error) http.HandlerFunc {
	return rest.Handle(func(w http.ResponseWriter, r *http.Request) error {
		s := m.state.Load()
		if err := s.unready(); err != nil && r.URL.Path == "/readyz" {
			return problem.New(problem.Unavailable, "%s is not ready: %v", m.config.Name, err)
		} else if err != nil {
			return problem.New(problem.Unavailable, "the %s service is waiting for its database", m.config.Name)
		}
		return handle(w, r, s)
	})
}

func (m *Member) ready(w http.ResponseWriter, _ *http.Request, _ *state) error {
	list, _ := m.locator.List()
	listed := slices.ContainsFunc(list.Ready(), func(i locator.Instance) bool { return i.ID == m.id })
	return rest.JSON(w, http.StatusOK, map[string]bool{"ready": true, "listed": listed})
}
