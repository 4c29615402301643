// Package fair shares something scarce among clients, so that no one of them can take it from the others.
//
// A client is the user who is signed in, or else the address that a request came from. The context of
// every request knows its client, so a route that has costly work only needs a [Pool]:
//
//	var turns = fair.NewPool(fair.Limits{What: "reports", Size: 4})
//
//	release, err := turns.Wait(r.Context(), "")
//	if err != nil {
//		return err
//	}
//	defer release()
//
// A pool that has room treats all alike, so one client on an idle system may use all of it.
package fair

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
)

type clientKey struct{}

// WithClient returns a context whose work counts against a client. All work with no client counts as one's.
func WithClient(ctx context.Context, client string) context.Context {
	return context.WithValue(ctx, clientKey{}, client)
}

func clientIn(ctx context.Context) string {
	client, _ := ctx.Value(clientKey{}).(string)
	return client
}

// ClientOf names the client that sent a request. Packages kit/run and kittest call it for every request.
func ClientOf(keys *kit.Keys, r *http.Request) string {
	if user, err := keys.User(r); err == nil {
		return "user " + user
	}
	if keys.CheckScope(r, token.Streams) == nil {
		return "program at " + kit.ClientAddress(r) // A visitor at the same address can't crowd out a consumer.
	}
	return "visitor at " + kit.ClientAddress(r)
}
