package kit

import (
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/problem"
)

// A Handler responds to a request, or returns the error to respond with. The client sees a [Problem], a
// rejection or one of the event store's errors with the right status. Any other error is logged, and
// the client gets a 500.
type Handler func(http.ResponseWriter, *http.Request) error

// Handle makes a standard handler of a [Handler].
func Handle(handle Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := handle(w, r); err != nil {
			problem.Write(w, asProblem(err))
		}
	}
}

// A Router is a chi router that takes Handlers. A pattern is a path with parameters, such as
// "/api/users/{id}".
type Router struct{ Chi chi.Router }

// NewRouter returns a router whose own 404 and 405 are problems too.
func NewRouter() Router {
	mux := chi.NewRouter()
	mux.NotFound(Handle(func(_ http.ResponseWriter, r *http.Request) error {
		return NotFound.Errorf("there is no route %.200q", r.URL.Path)
	}))
	mux.MethodNotAllowed(Handle(func(w http.ResponseWriter, r *http.Request) error {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if mux.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
				w.Header().Add("Allow", method)
			}
		}
		return problem.New(problem.MethodNotAllowed, "this route takes %s", strings.Join(w.Header().Values("Allow"), ", "))
	}))
	return Router{mux}
}

// Get adds a route for GET.
func (r Router) Get(pattern string, h Handler) { r.Chi.Get(pattern, Handle(h)) }

// Socket is Get for a route that upgrades to a WebSocket. The gateway lists it in AsyncAPI, and not in OpenAPI.
func (r Router) Socket(pattern string, h Handler) {
	r.Chi.Method(http.MethodGet, pattern, socketRoute{Handle(h)})
}

type socketRoute struct{ http.Handler }

// Sockets returns the patterns that were added with [Router.Socket], in order.
func (r Router) Sockets() []string { return patternsOf[socketRoute](r) }

func patternsOf[H http.Handler](r Router) (patterns []string) {
	_ = chi.Walk(r.Chi, func(_, pattern string, h http.Handler, _ ...func(http.Handler) http.Handler) error {
		if _, is := h.(H); is {
			patterns = append(patterns, pattern)
		}
		return nil
	})
	slices.Sort(patterns)
	return patterns
}

// Post adds a route for POST.
func (r Router) Post(pattern string, h Handler) { r.Chi.Post(pattern, Handle(h)) }

// Put adds a route for PUT.
func (r Router) Put(pattern string, h Handler) { r.Chi.Put(pattern, Handle(h)) }

// Patch adds a route for PATCH.
func (r Router) Patch(pattern string, h Handler) { r.Chi.Patch(pattern, Handle(h)) }

// Delete adds a route for DELETE.
func (r Router) Delete(pattern string, h Handler) { r.Chi.Delete(pattern, Handle(h)) }

// With returns a router that adds its routes to this one, behind middleware.
func (r Router) With(middleware ...func(http.Handler) http.Handler) Router {
	return Router{r.Chi.With(middleware...)}
}

func (r Router) ServeHTTP(w http.ResponseWriter, req *http.Request) { r.Chi.ServeHTTP(w, req) }
