package examples_test

import (
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// The service starts as it was released, on package member, and comes back as it is today, on the same data.
func TestBookmarksJoinTheSystemAndCatchUpAfterAKill(t *testing.T) {
	system, binary := systemtest.Start(t, "--no-seed", "--erase-after", "1s"), build(t, ".", "./examples/bookmarks")
	refuses(t, exec.Command(binary, "-data", t.TempDir()), "chirper dev")
	wren, finch := apitest.New(system.URL).SignUp(t, "wren"), apitest.New(system.URL).SignUp(t, "finch")
	start := func(binary string) *systemtest.Process {
		p := systemtest.Spawn(t, exec.Command(binary, "-gateway", system.URL, "-data", system.Data))
		testenv.Eventually(t, "the service has joined", func() bool { return wren.Do("GET", "/api/bookmarks/wren", nil).Status == http.StatusOK })
		return p
	}
	path := func(c apitest.Chirp) string { return "/api/bookmarks/wren/" + c.UserID + "/" + c.UUID }
	save := func(client apitest.Client, c apitest.Chirp, wantAdded bool) {
		t.Helper()
		if got := apitest.As[struct{ Added bool }](t, client.Retry(t, "PUT", path(c), nil).Want(t, http.StatusOK)); got.Added != wantAdded {
			t.Errorf("saving %q answered %+v", c.Message, got)
		}
	}
	wantShelf := func(want ...string) {
		t.Helper()
		testenv.Eventually(t, "the shelf has "+strings.Join(want, ", "), func() bool {
			return slices.Equal(apitest.Messages(apitest.Get[[]apitest.Chirp](t, wren.Client, "/api/bookmarks/wren")), want)
		})
	}

	first, doomed, retrying := wren.Post(t, "first"), wren.Post(t, "doomed"), wren.With("Idempotency-Key", "one")
	service := start(build(t, ".", "./e2e/examples/testdata/released-bookmarks"))
	save(retrying, first, true)
	save(wren.Client, apitest.Chirp{UserID: "WREN", UUID: strings.ToUpper(first.UUID)}, false)
	save(wren.Client, doomed, true)
	finch.Do("PUT", path(first), nil).WantProblem(t, http.StatusForbidden, "forbidden")
	wren.Do("PUT", "/api/bookmarks/wren/wren/nothing", nil).WantProblem(t, http.StatusNotFound, "not_found")
	wantShelf("doomed", "first")

	kill(t, service)
	wren.Do("GET", "/api/bookmarks/wren", nil).WantProblem(t, http.StatusServiceUnavailable, "unavailable")
	wren.Delete(t, doomed)
	missed := wren.Post(t, "missed")

	service = start(binary)
	save(retrying, first, true)
	save(wren.Client, missed, true)
	wantShelf("missed", "first")
	if events := system.MustRun(t, "tail", "bookmarks", "--no-follow"); strings.Count(events, `"type":"Bookmarked"`) != 3 {
		t.Errorf("the stream has\n%s", events)
	}
	if verified := system.MustRun(t, "verify"); !strings.Contains(verified, "bookmarks") {
		t.Errorf("verify leaves the service out:\n%s", verified)
	}
	erasesAccounts(t, system, finch, path(first), service, func() { start(binary) })
	system.MustRun(t, "set", "bookmarks.fail-store", "100%")
	wren.Do("GET", "/api/bookmarks/wren", nil).WantProblem(t, http.StatusServiceUnavailable, "unavailable")
	system.MustRun(t, "set", "bookmarks.fail-store", "off")
	system.MustRun(t, "kill", "chirp")
	wren.Retry(t, "GET", "/api/bookmarks/wren", nil).Want(t, http.StatusOK)
	wantShelf("missed", "first")
}

// erasesAccounts deletes finch while the service is down, retires the service, and lets it come back.
func erasesAccounts(t *testing.T, system *systemtest.System, finch apitest.User, wrensBookmark string, service *systemtest.Process, restart func()) {
	await := func(want string, command ...string) {
		t.Helper()
		testenv.Eventually(t, strings.Join(command, " ")+" says "+want, func() bool {
			return strings.Contains(strings.Join(strings.Fields(system.MustRun(t, command...)), " ")+".", want)
		})
	}
	finch.Retry(t, "PUT", strings.Replace(wrensBookmark, "wren", "finch", 1), nil).Want(t, http.StatusOK)
	await("bookmarks up", "users", "participants")
	kill(t, service)
	finch.Retry(t, "DELETE", "/api/users/finch", apitest.JSON{"password": apitest.Password}).Want(t, http.StatusAccepted)
	await("finch: erasing, waiting for bookmarks.", "users", "show", "finch")

	await("bookmarks down", "users", "participants")
	system.MustRun(t, "users", "retire", "Bookmarks")
	await("finch: erased", "users", "show", "finch")

	restart()
	await(`"participant":"bookmarks"`, "tail", "friend", "--no-follow")
	if events := system.MustRun(t, "tail", "bookmarks", "--no-follow"); strings.Count(events, `"chirp":""`) != 1 {
		t.Errorf("finch's bookmark alone should be erased, but the stream has\n%s", events)
	}
}
