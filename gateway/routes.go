package gateway

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
)

// routes is the table of what services have registered. A service's routes outlast it, so that they
// answer 503 and not 404 while it is down.
type routes struct {
	router atomic.Pointer[chi.Mux]

	// The registry's lock guards these.
	patterns map[string][]string
	handlers map[string]http.Handler

	handlerFor func(service string) http.Handler
	unrouted   func(otherwise http.HandlerFunc) http.HandlerFunc
}

func (t *routes) init(handlerFor func(string) http.Handler, unrouted func(http.HandlerFunc) http.HandlerFunc) {
	t.patterns, t.handlers = map[string][]string{}, map[string]http.Handler{}
	t.handlerFor, t.unrouted = handlerFor, unrouted
	router, _ := t.build(nil)
	t.router.Store(router)
}

func (t *routes) ServeHTTP(w http.ResponseWriter, r *http.Request) { t.router.Load().ServeHTTP(w, r) }

func (t *routes) learn(instance locator.Registration) error {
	if t.handlers[instance.Service] == nil {
		t.handlers[instance.Service] = t.handlerFor(instance.Service)
	}
	patterns := maps.Clone(t.patterns)
	patterns[instance.Service] = instance.Routes
	router, err := t.build(patterns)
	if err == nil {
		t.patterns = patterns
		t.router.Store(router)
	}
	return err
}

func (t *routes) build(patterns map[string][]string) (router *chi.Mux, err error) {
	defer func() {
		if bad := recover(); bad != nil { // It is chi's only way to refuse a pattern.
			err = problem.New(problem.Invalid, "bad route: %v", bad)
		}
	}()
	router = rest.NewRouter()
	router.NotFound(t.unrouted(router.NotFoundHandler()))
	owners := map[string]string{}
	for _, service := range slices.Sorted(maps.Keys(patterns)) {
		for _, route := range patterns[service] {
			method, pattern, _ := strings.Cut(route, " ")
			if !strings.HasPrefix(pattern, "/api/") || isOwn(pattern) {
				return nil, problem.New(problem.Invalid, "%s is outside /api/, or is the gateway's own", pattern)
			}
			if owner := owners[route]; owner != "" {
				return nil, problem.New(problem.Invalid, "%s and %s both have the route %s", owner, service, route)
			}
			owners[route] = service
			router.Method(method, pattern, t.handlers[service])
		}
	}
	return router, nil
}

// unrouted answers a request that matches no route, which may be one of a service that has been down
// since this gateway started.
func (g *gateway) unrouted(otherwise http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		unseen := slices.DeleteFunc(g.registry.Names(), func(name string) bool {
			_, seen := g.registry.Service(name)
			return seen
		})
		if len(unseen) == 0 {
			otherwise(w, r)
			return
		}
		problem.Write(w, problem.New(problem.Unavailable, "no service that is up has this route; down: %s", strings.Join(unseen, ", ")))
	}
}
