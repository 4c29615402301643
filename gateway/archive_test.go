package gateway_test

import (
	"slices"
	"testing"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestTheArchivesAreThoseOfServicesThatHaveOneOrMayHave(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{Expected: []string{"unseen"}})
	want := func(names ...string) {
		t.Helper()
		testenv.Eventually(t, "the list", func() bool { return slices.Equal(apitest.Get[[]string](t, c, "/api/archive"), names) })
	}
	_, stop := join(t, ok, c.URL)
	want("unseen")
	stop()
	_, stop = joinAt(t, "/api/archive/echo/{id}", ok, c.URL)
	want("echo", "unseen")
	stop()
	want("echo", "unseen")
	c.Do("GET", "/api/archive/echo/wren", nil).WantProblem(t, 503, problem.Unavailable)
}
