package member

import (
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

// Handle makes a handler of a function that returns its error. The errors of this package and of
// package eventstore become problems with the right status, and so does an [eventstore.Rejection]: its
// status is that of its code (see [kit.NewProblem]), or else 409. Any other error is logged, and the
// client gets a 500.
func Handle(handle func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return kit.Handle(handle)
}

// JSON answers with a value.
func JSON(w http.ResponseWriter, status int, value any) error { return kit.JSON(w, status, value) }

// Self returns the user id in a path parameter. It fails unless that user is the one signed in.
func (m *Member) Self(r *http.Request, parameter string) (string, error) {
	return m.env.Self(r, parameter)
}

// A Write is a command as a route sees it.
type Write struct {
	Actor   string // whose Idempotency-Key it is
	Entity  string // its key
	Request []any  // what is asked for, in clean form and without secrets
}

// Execute runs a decision once for the request's Idempotency-Key, and sets the response's Chirper-Offset.
func Execute[S, A any](w http.ResponseWriter, r *http.Request, entities *eventstore.Entities[S], write Write, decide eventstore.Decision[S, A]) (eventstore.Result[A], error) {
	return kit.Execute(w, r, entities, kit.Write(write), decide)
}

// After is middleware for a route that reads a consumer's tables. It holds a request for up to a
// second, until the consumer has passed the offsets in its Chirper-After header.
func After(consumer *eventstore.Consumer) func(http.Handler) http.Handler {
	return kit.After(consumer)
}
