package formats_test

import (
	"net/http"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// The like service stays as it was released, and so knows nothing of revocations or of rotation.
func TestTokensOfTheFirstReleaseEndAndItsServicesAreProtected(t *testing.T) {
	release, s := buildRelease(t), &systemtest.System{Data: t.TempDir()}
	gateway, err := systemtest.Spawn(t, s.Command("serve", "gateway", "--addr", "127.0.0.1:0")).AwaitLog(`ready\s+url=(\S+)\s`)
	check(t, err)
	api := apitest.New(gateway[1])
	serve := func(service string, old bool) *systemtest.Process {
		cmd := s.Command("serve", service, "--gateway", api.URL)
		if old {
			cmd.Path = release
		}
		return systemtest.Spawn(t, cmd)
	}
	like := func(u apitest.User, friendToken string) apitest.Response {
		const chirp = "/api/chirps/finch/9f0be5a0-0000-4000-8000-000000000001"
		return u.With("Friend-Token", friendToken).Retry(t, http.MethodPut, chirp+"/likes/"+u.ID, nil)
	}

	serve("like", true)
	friend := serve("friend", true)
	finch, wren := api.SignUp(t, "finch"), api.SignUp(t, "wren")
	wren.Follow(t, "finch")
	check(t, friend.Stop())
	serve("friend", false)

	// Signing out of a new session leaves a released one alone, and the other way round.
	api.SignIn(t, "wren", apitest.Password).Do(http.MethodPost, "/api/logout", nil).Want(t, http.StatusNoContent)
	like(wren, wren.FriendToken("finch")).Want(t, http.StatusOK)
	finchToday := api.SignIn(t, "finch", apitest.Password)
	if sessions := apitest.Get[[]struct{ Current bool }](t, finch.Client, "/api/users/finch/sessions"); len(sessions) != 2 || !sessions[1].Current {
		t.Errorf("the sessions are %+v", sessions)
	}
	finch.Do(http.MethodPost, "/api/logout", nil).Want(t, http.StatusNoContent)
	like(finch, "").WantProblem(t, http.StatusUnauthorized, "unauthorized")

	s.MustRun(t, "secret", "rotate")
	like(wren, wren.FriendToken("finch")).Want(t, http.StatusOK)
	like(finchToday, "").Want(t, http.StatusOK)

	wren.Do(http.MethodPut, "/api/users/wren/password", apitest.JSON{"current": apitest.Password, "password": "a new password"}).Want(t, http.StatusOK)
	like(wren, wren.FriendToken("finch")).WantProblem(t, http.StatusUnauthorized, "unauthorized")
	wrenToday := api.SignIn(t, "wren", "a new password")
	like(wrenToday, wren.FriendToken("finch")).WantProblem(t, http.StatusForbidden, "friend_token_expired")
	wrenToday.Follow(t, "finch")
	like(wrenToday, wrenToday.FriendToken("finch")).Want(t, http.StatusOK) // Both tokens have the new key.

	// A proxy drops the headers that Connection names, which must not leave an ended cookie to be believed.
	for _, bearer := range []string{wren.Token, wrenToday.Token} {
		hidden := wren
		hidden.Client = api.Bearer(bearer).With("Cookie", "chirper_session="+wren.Token).With("Connection", "Authorization")
		like(hidden, wrenToday.FriendToken("finch")).WantProblem(t, http.StatusUnauthorized, "unauthorized")
	}
	testenv.Eventually(t, "a token with the new key reads the released service's stream", func() bool {
		socket, _ := api.TryDial(t, "/api/streams/like?token="+s.Token(t, "streams"))
		return socket != nil
	})
}
