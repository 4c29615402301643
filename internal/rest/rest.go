// Package rest has the HTTP helpers that Chirper's processes use among themselves. Those that a service
// needs are in package kit.
package rest

import (
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/kit"
)

// NewRouter returns a plain chi router whose own refusals are problems too.
func NewRouter() *chi.Mux { return kit.NewRouter().Chi.(*chi.Mux) }

// Routes lists what a router serves, in order and in the form "GET /api/users/{id}".
func Routes(router chi.Routes) (routes []string) {
	_ = chi.Walk(router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routes = append(routes, method+" "+route)
		return nil
	})
	slices.Sort(routes)
	return routes
}

// Health adds the two checks that every process answers.
func Health(router chi.Router, ready http.Handler) {
	alive := kit.Handle(func(w http.ResponseWriter, _ *http.Request) error {
		return kit.JSON(w, http.StatusOK, map[string]bool{"alive": true})
	})
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		router.Method(method, "/healthz", alive)
		router.Method(method, "/readyz", ready)
	}
}
