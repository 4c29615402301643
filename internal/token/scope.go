package token

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/machine"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/socket"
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
	signer := k.current().newest()
	if scope == Member {
		signer = k.current().common
	}
	return signer.sign(scopeKind, about(string(scope), machine.Now().Add(life))).Token
}

// CheckScope fails unless the request carries a token that includes scope. The token may be in the
// query, because a browser can't set a header on a WebSocket.
func (k *Keys) CheckScope(r *http.Request, scope Scope) error {
	held, err := k.check(scopeKind, scopeToken(r))
	if err != nil {
		return problem.New(problem.Unauthorized, "this needs a valid token with the scope %s: see \"chirper token\"", scope)
	}
	if slices.Index(scopes, Scope(held.Subject)) < slices.Index(scopes, scope) {
		return problem.New(problem.Forbidden, "this needs a token with the scope %s, not %s", scope, held.Subject)
	}
	return nil
}

func scopeToken(r *http.Request) string { return cmp.Or(bearer(r), r.URL.Query().Get("token")) }

// Require is CheckScope as middleware. A socket behind it is closed if the secrets are revoked.
func (k *Keys) Require(scope Scope) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			checkedWith := k.current()
			if err := k.CheckScope(r, scope); err != nil {
				problem.Write(w, err)
				return
			}
			if socket.Requested(r) {
				ctx, end := context.WithCancel(r.Context())
				defer end()
				go k.endIfRevoked(ctx, checkedWith, end)
				r = r.WithContext(ctx)
			}
			next.ServeHTTP(w, r)
		})
	}
}

// endIfRevoked lets a socket outlive a secret that is only retired, as it outlives its token's expiry.
func (k *Keys) endIfRevoked(ctx context.Context, before *ring, end func()) {
	for k.path != "" && retry.Pause(ctx, ReadInterval) {
		now := k.current()
		if !slices.ContainsFunc(now.entries, before.entries[len(before.entries)-1].equal) {
			end()
		}
		before = now
	}
}
