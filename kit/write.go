package kit

import (
	"fmt"
	"net/http"

	"github.com/chirper/chirper/eventstore"
)

// A Write is a command as a route sees it.
type Write struct {
	Actor  string // who asks. Two users may send the same Idempotency-Key
	Entity string // the key of the entity that decides

	// Request tells a repeat from another request with the same Idempotency-Key, which gets a 422. List the
	// operation's name and its cleaned arguments. Only a hash is stored, but leave out secrets.
	Request []any
}

// Execute runs a decision on an entity, once for the request's Idempotency-Key: a repeat gets the first
// result again. It sets Chirper-Offset, which the client can send to a route that uses [After].
func Execute[S, A any](w http.ResponseWriter, r *http.Request, entities *eventstore.Entities[S], write Write, decide eventstore.Decision[S, A]) (eventstore.Result[A], error) {
	id, alias, err := commandID(r, write.Actor)
	if err != nil {
		return eventstore.Result[A]{}, err
	}
	cmd := eventstore.Command{Key: write.Entity, ID: id, Alias: alias, Request: write.Request}
	result, err := eventstore.Execute(r.Context(), entities, cmd, decide)
	if err == nil {
		w.Header().Set("Chirper-Offset", Offset(result.Log, result.Partition, result.Offset))
	}
	return result, err
}

// Offset returns a place in a log in the form that Chirper-After takes.
func Offset(log string, partition int, offset int64) string {
	return fmt.Sprintf("%s:%d:%d", log, partition, offset)
}
