package rest

import (
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
)

// These are in package kit.
var (
	Handle, JSON, NoContent, Body = kit.Handle, kit.JSON, kit.NoContent, kit.Body
	After, UserID, ChirpParams    = kit.After, kit.UserID, kit.ChirpParams
	NextPage, Offset              = kit.NextPage, kit.Offset
)

var NewestFirst = struct {
	kit.Paging
	Usual, Most int
}{kit.NewestFirst, kit.NewestFirst.Default, kit.NewestFirst.Max}

const KeyHeader = kit.KeyHeader

type Write = kit.Write

func OutcomeUnknown() error { return problem.UnknownOutcome() }

func Self(r *http.Request, keys *kit.Keys, name string) (string, error) {
	return (&kit.Env{Keys: keys}).Self(r, name)
}

func Decode[T any](w http.ResponseWriter, r *http.Request) (T, error) { return kit.Decode[T](w, r) }

func Page[T any](w http.ResponseWriter, r *http.Request, page eventstore.Range, items []T, last string) error {
	return kit.Page(w, r, page, items, last)
}

func Execute[S, A any](w http.ResponseWriter, r *http.Request, es *eventstore.Entities[S], write Write, decide eventstore.Decision[S, A]) (eventstore.Result[A], error) {
	return kit.Execute(w, r, es, write, decide)
}
