package token

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/problem"
)

// A Scope is what a program, as opposed to a user, may do. Each includes the ones before it.
type Scope string

// The scopes, from the least to the most.
const (
	Streams  Scope = "streams"  // read the logs
	Operator Scope = "operator" // inspect and control the system
	Member   Scope = "member"   // be one of the system's processes
)

var scopes = []Scope{Streams, Operator, Member}

// Scoped returns a token for a program.
func (k *Keys) Scoped(scope Scope, life time.Duration) string {
	return k.scope.sign(string(scope), time.Now().Add(life)).Token
}

// CheckScope fails unless the request carries a token that includes scope. The token may be in the
// query, because a browser can't set a header on a WebSocket.
func (k *Keys) CheckScope(r *http.Request, scope Scope) error {
	held, err := k.scope.check(cmp.Or(bearer(r), r.URL.Query().Get("token")))
	if err != nil {
		return problem.New(problem.Unauthorized, "this needs a valid token with the scope %s: see \"chirper token\"", scope)
	}
	if slices.Index(scopes, Scope(held)) < slices.Index(scopes, scope) {
		return problem.New(problem.Forbidden, "this needs a token with the scope %s, not %s", scope, held)
	}
	return nil
}

// Require is CheckScope as middleware.
func (k *Keys) Require(scope Scope) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if err := k.CheckScope(r, scope); err != nil {
				problem.Write(w, err)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}
