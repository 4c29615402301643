package host

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
)

// routes are the service's under /api/, and those that every instance has. Gateways pass on only the former.
func (h *Host) routes(budget *server.Budget) http.Handler {
	own := rest.NewRouter()
	rest.Health(own, h.whenOpen(h.ready))
	internal := own.With(h.keys.Require(token.Member))
	internal.Handle(locator.Path, h.locator)
	internal.Handle("/internal/*", h.whenOpen(func(w http.ResponseWriter, r *http.Request, s *state) error {
		s.internal.ServeHTTP(w, r)
		return nil
	}))
	telemetry.MountProfiles(own.With(h.keys.Require(token.Operator)))
	own.Get("/metrics", func(w http.ResponseWriter, r *http.Request) {
		telemetry.Metrics(h.state.Load().operated).ServeHTTP(w, r)
	})

	api := telemetry.Observe(h.config.Name, server.NewBulkhead(h.config.Name, h.keys, budget).Admit(h.whenOpen(func(w http.ResponseWriter, r *http.Request, s *state) error {
		s.api.ServeHTTP(w, r)
		return nil
	})))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case h.state.Load().isUpload(r):
			api.ServeHTTP(w, server.AsUpload(r))
		case strings.HasPrefix(r.URL.Path, "/api/"):
			api.ServeHTTP(w, r)
		default:
			own.ServeHTTP(w, r)
		}
	})
}

func (s *state) isUpload(r *http.Request) bool {
	return r.Method == http.MethodPost && len(s.uploads) > 0 && slices.Contains(s.uploads, s.Routes.Chi.Find(chi.NewRouteContext(), r.Method, r.URL.EscapedPath()))
}

// relayed serves a request that a gateway has passed on under /internal, as it was first sent.
func relayed(routes kit.Router) http.Handler {
	return http.StripPrefix("/internal", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		routes.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), chi.RouteCtxKey, nil))) // so that routing starts afresh
	}))
}

func (h *Host) whenOpen(handle func(http.ResponseWriter, *http.Request, *state) error) http.HandlerFunc {
	return kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		s := h.state.Load()
		if err := s.unready(); err != nil && r.URL.Path == "/readyz" {
			return kit.Unavailable.Errorf("%s is not ready: %v", h.config.Name, err)
		} else if err != nil {
			return kit.Unavailable.Errorf("the %s service is waiting for its database", h.config.Name)
		}
		return handle(w, r, s)
	})
}

// ready fails while the gateways refuse this instance. The heartbeat still says that it is ready, or they
// would accept it, and then refuse it again.
func (h *Host) ready(w http.ResponseWriter, _ *http.Request, _ *state) error {
	if err := h.locator.Refusal(); err != nil {
		return kit.Unavailable.Errorf("%s is not ready: %v", h.config.Name, err)
	}
	list, _ := h.locator.List()
	listed := slices.ContainsFunc(list.Ready(), func(i locator.Instance) bool { return i.ID == h.id })
	return kit.JSON(w, http.StatusOK, map[string]bool{"ready": true, "listed": listed})
}
