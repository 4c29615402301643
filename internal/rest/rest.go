// Package rest is what the services' routes have in common: errors, bodies, path parameters, pages,
// idempotent writes and reading one's own writes.
package rest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
)

const maxBody = 256 << 10

// NewRouter returns a router whose own refusals are problems too.
func NewRouter() *chi.Mux {
	router := chi.NewRouter()
	router.NotFound(Handle(func(_ http.ResponseWriter, r *http.Request) error {
		return problem.New(problem.NotFound, "there is no route %.200q", r.URL.Path)
	}))
	router.MethodNotAllowed(Handle(func(w http.ResponseWriter, r *http.Request) error {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
				w.Header().Add("Allow", method)
			}
		}
		return problem.New(problem.MethodNotAllowed, "this route takes %s", strings.Join(w.Header().Values("Allow"), ", "))
	}))
	return router
}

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
	alive := Handle(func(w http.ResponseWriter, _ *http.Request) error {
		return JSON(w, http.StatusOK, map[string]bool{"alive": true})
	})
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		router.Method(method, "/healthz", alive)
		router.Method(method, "/readyz", ready)
	}
}

// Handle makes a handler of a function that returns an error instead of answering with it.
func Handle(handle func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := handle(w, r); err != nil {
			problem.Write(w, asProblem(err))
		}
	}
}

// asProblem is the one place where the event store's errors get their HTTP meaning.
func asProblem(err error) error {
	if rejection, ok := errors.AsType[*eventstore.Rejection](err); ok {
		return problem.New(rejection.Code, "%s", rejection.Detail)
	}
	switch {
	case errors.Is(err, eventstore.ErrIDReused):
		return problem.New(problem.KeyReused, "this Idempotency-Key was used for a different request")
	case errors.Is(err, eventstore.ErrBusy):
		return problem.New(problem.Overloaded, "too many writes are waiting")
	case errors.Is(err, eventstore.ErrOutcomeUnknown):
		return OutcomeUnknown()
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return problem.New(problem.Unavailable, "the request ran out of time")
	case errors.Is(err, eventstore.ErrUnavailable):
		slog.Debug("a request failed", "error", err)
		return problem.New(problem.Unavailable, "the service's database is unavailable")
	}
	return err
}

// OutcomeUnknown is the answer to a write that may have happened.
func OutcomeUnknown() error {
	return problem.New(problem.OutcomeUnknown, "the write may or may not have happened: send it again with the same Idempotency-Key")
}

// Body reads a request's body, up to the limit.
func Body(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, problem.New(problem.TooLarge, "the body is larger than %d KiB", maxBody>>10)
	} else if err != nil {
		return nil, problem.New(problem.Invalid, "the body could not be read: %v", err)
	}
	return body, nil
}

// Decode reads a JSON body, and ignores fields that it doesn't know.
func Decode[T any](w http.ResponseWriter, r *http.Request) (value T, err error) {
	body, err := Body(w, r)
	if err != nil {
		return value, err
	}
	if !utf8.Valid(body) {
		return value, problem.New(problem.Invalid, "the body is not UTF-8") // Decoding would silently change the text.
	}
	err = json.Unmarshal([]byte(strings.TrimPrefix(string(body), "\ufeff")), &value)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return value, problem.New(problem.Invalid, "%s can't be a JSON %s", wrong.Field, wrong.Value)
	} else if ok {
		return value, problem.New(problem.Invalid, "the body must be a JSON object")
	} else if err != nil {
		return value, problem.New(problem.Invalid, "the body is not JSON: %v", err)
	}
	return value, nil
}

// JSON answers with a value.
func JSON(w http.ResponseWriter, status int, value any) error {
	return encoded(w, status, json.Marshal, value)
}

func encoded(w http.ResponseWriter, status int, marshal func(any) ([]byte, error), value any) error {
	body, err := marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // If the client has gone there is nobody to tell.
	return nil
}

// NoContent answers with no body.
func NoContent(w http.ResponseWriter) error {
	w.WriteHeader(http.StatusNoContent)
	return nil
}
