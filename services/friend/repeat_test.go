package friend

import (
	"bytes"
	"strings"
	"testing"

	"github.com/chirper/chirper/kit/kittest"
)

// voided returns a header as a gateway passes it on, once its token has ended.
func voided(bearer string) string { return strings.Replace(bearer, " ", " ended~signed_out~", 1) }

func TestARequestThatEndedItsOwnTokenCanBeRepeated(t *testing.T) {
	server, signIn := startWithWren(t)
	check := func(bearer, path string, body any, status int) {
		t.Helper()
		send := func(bearer, key string) kittest.Response {
			return server.With("Authorization", bearer).With("Idempotency-Key", key).Do("DELETE", path, body)
		}
		send(voided(bearer), path).WantProblem(401, "unauthorized") // This is not remembered.
		first := send(bearer, path).Want(status)
		if repeat := send(voided(bearer), path).Want(status); !bytes.Equal(repeat.Body, first.Body) {
			t.Errorf("%s, and then %s", first, repeat)
		}
		send(voided(bearer), "another").WantProblem(401, "unauthorized")
	}
	bearer, list := tokenIn(signIn("open sesame")), []sessionResponse{}
	server.With("Authorization", bearer).Get("/api/users/wren/sessions", &list)
	check(bearer, "/api/users/wren/sessions/"+list[0].ID, nil, 204)
	check(tokenIn(signIn("open sesame")), "/api/users/wren", fields{"password": "open sesame"}, 202)

	server.With("Authorization", voided(bearer)).Do("PUT", "/api/users/wren/password", nil).WantProblem(401, "unauthorized")
}
