package gateway

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/apidoc"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
)

// A routeTable is what the services have registered, at one moment. A service's routes stay in it while
// the service is down, so that they give 503 and not 404.
type routeTable struct {
	router *chi.Mux
	routes map[string]route // by shape, since the names of parameters don't tell routes apart
}

type route struct {
	pattern   string // such as "GET /api/users/{id}"
	service   string
	instances locator.List // those that have it, which during a rolling upgrade may not be all
}

// routing keeps the route table current. It is the registry's [locator.Router].
type routing struct {
	admission
	builtIn    []string
	expected   []string // those, and the others that count as down until they register
	handlerFor func(service, shape string, isUpload bool) http.Handler

	table atomic.Pointer[routeTable]
}

// Check refuses an instance that has a malformed route, or one that belongs to another service.
func (t *routing) Check(instance locator.Registration) error {
	if err := checkPatterns(instance.Routes); err != nil {
		return err
	}
	for _, pattern := range instance.Routes {
		held, taken := t.table.Load().routes[apidoc.Shape(pattern)]
		switch {
		case taken && held.service != instance.Service && t.rank(held.service) <= t.rank(instance.Service):
			return clash(pattern, held)
		case len(t.builtIn) > 0 && !slices.Contains(t.builtIn, instance.Service) && apidoc.IsBuiltIn(pattern):
			// That service may have been down since this gateway started.
			return fmt.Errorf("its route %s belongs to a built-in service", pattern)
		}
	}
	return nil
}

// rank is lower for the service that wins a clash. Between equals, the one that has the route keeps it.
func (t *routing) rank(service string) int {
	if slices.Contains(t.builtIn, service) {
		return 0
	}
	return 1
}

func clash(pattern string, held route) error {
	text := fmt.Sprintf("its route %s belongs to the %s service", pattern, held.service)
	if held.pattern != pattern {
		text += ", as " + held.pattern
	}
	if len(held.instances) == 0 {
		text += "; if that service is gone for good, restart the gateway"
	}
	return errors.New(text)
}

func checkPatterns(patterns []string) (err error) {
	defer func() {
		if bad := recover(); bad != nil { // It is chi's only way to refuse a pattern.
			err = fmt.Errorf("it has a bad route: %v", bad)
		}
	}()
	for _, pattern := range patterns {
		method, path, _ := strings.Cut(pattern, " ")
		if !strings.HasPrefix(path, "/api/") || isOwn(path) {
			return fmt.Errorf("its route %s is outside /api/, or is the gateway's own", pattern)
		}
		chi.NewRouter().Method(method, path, http.NotFoundHandler())
	}
	return nil
}

// Update replaces the table.
func (t *routing) Update(services map[string]locator.Registration, instances []locator.Registration) {
	table := &routeTable{router: rest.NewRouter(), routes: map[string]route{}}
	unseen := slices.DeleteFunc(slices.Clone(t.expected), func(name string) bool { _, seen := services[name]; return seen })
	if len(unseen) > 0 {
		table.router.NotFound(mayBeUnseen(unseen))
	}
	for _, service := range slices.Sorted(maps.Keys(services)) {
		for _, pattern := range services[service].Routes {
			shape := apidoc.Shape(pattern)
			if held, taken := table.routes[shape]; !taken || t.rank(service) < t.rank(held.service) {
				table.routes[shape] = route{pattern: pattern, service: service}
			}
		}
	}
	for _, instance := range instances {
		for _, pattern := range instance.Routes {
			shape := apidoc.Shape(pattern)
			if r := table.routes[shape]; r.service == instance.Service && !slices.Contains(r.instances, instance.Instance) {
				r.instances = append(r.instances, instance.Instance)
				table.routes[shape] = r
			}
		}
	}
	for service, registration := range services {
		for _, pattern := range registration.Routes {
			if shape := apidoc.Shape(pattern); table.routes[shape].service == service {
				method, path, _ := strings.Cut(pattern, " ")
				table.router.Method(method, path, t.handlerFor(service, shape, method == http.MethodPost && slices.Contains(registration.Uploads, path)))
			}
		}
	}
	t.table.Store(table)
}

// route serves a request for a service. Just after the start, an unknown route may be that of an instance
// whose first heartbeat is on its way, so the request waits for that.
func (g *gateway) route(w http.ResponseWriter, r *http.Request) {
	select {
	case <-g.registry.Complete():
	default:
		if !g.routing.table.Load().router.Match(chi.NewRouteContext(), r.Method, r.URL.EscapedPath()) {
			<-g.registry.Complete()
		}
	}
	g.routing.table.Load().router.ServeHTTP(w, r)
}

// mayBeUnseen responds to a request that matches no route, while the route may be one of a service that has
// been down since this gateway started. It goes by the same moment as its table, and not by the registry:
// that may have seen the service since the table was asked.
func mayBeUnseen(unseen []string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		problem.Write(w, problem.New(problem.Unavailable, "no service that is up has this route; down: %s", strings.Join(unseen, ", ")))
	}
}
