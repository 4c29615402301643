package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestASuspendedOrDeletedAccountIsHiddenUntilItIsBack(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		word, liked := testenv.Unique("word"), s.finch.Post(t, "Like me.")
		s.wren.Follow(t, s.finch.ID)
		s.wren.Like(t, liked)
		s.wren.Post(t, word)
		finch := s.finch.ID
		await := func(shown bool) {
			t.Helper()
			for _, path := range []string{
				"/api/users/" + s.wren.ID, "/api/users/" + finch, "/api/users/" + finch + "/followers", "/api/users/" + finch + "/friend-tokens",
				"/api/chirps/" + s.wren.ID, liked.Path() + "/likes", "/api/activity/" + finch + "/feed", "/api/activity/" + finch + "/notifications",
				"/api/search/chirps?q=" + word, "/api/search/users?q=" + s.wren.ID,
			} {
				testenv.Eventually(t, "a change in "+path, func() bool {
					response := s.finch.Retry(t, "GET", path, nil)
					return shown == (response.Status == http.StatusOK && strings.Contains(string(response.Body), s.wren.ID))
				})
			}
		}
		awaitEnded := func(u apitest.User) {
			t.Helper()
			testenv.Eventually(t, "the token ends", func() bool { return u.Do("GET", "/api/activity/"+u.ID+"/feed", nil).Status == http.StatusUnauthorized })
		}
		signIn := func(password string, reactivate bool) apitest.Response {
			return s.anyone.Retry(t, "POST", "/api/login", JSON{"userId": s.wren.ID, "password": password, "reactivate": reactivate})
		}
		await(true)

		equal(t, "users suspend", s.MustRun(t, "users", "suspend", s.wren.ID), s.wren.ID+": suspended\n")
		await(false)
		awaitEnded(s.wren)
		signIn(apitest.Password, true).WantProblem(t, http.StatusForbidden, "account_suspended")
		s.finch.Do("PUT", "/api/users/"+finch+"/friends/"+s.wren.ID, nil).WantProblem(t, http.StatusNotFound, "not_found")
		s.MustRun(t, "users", "unsuspend", s.wren.ID)
		await(true)
		awaitEnded(s.wren)

		wren, path := s.anyone.SignIn(t, s.wren.ID, apitest.Password), "/api/users/"+s.wren.ID
		wren.Retry(t, "DELETE", path, JSON{"password": "not the password"}).WantProblem(t, http.StatusUnauthorized, "wrong_password")
		s.finch.Retry(t, "DELETE", path, JSON{"password": apitest.Password}).WantProblem(t, http.StatusForbidden, "forbidden")
		wren.Retry(t, "DELETE", path, JSON{"password": apitest.Password}).Want(t, http.StatusAccepted)
		await(false)
		awaitEnded(wren)
		signIn("not the password", true).WantProblem(t, http.StatusUnauthorized, "wrong_password")
		signIn(apitest.Password, false).WantProblem(t, http.StatusForbidden, "account_deactivated")
		signIn(apitest.Password, true).Want(t, http.StatusOK)
		await(true)
		equal(t, "users show", s.MustRun(t, "users", "show", s.wren.ID, "--json"), `{"userId":"`+s.wren.ID+`","state":"active"}`+"\n")
	})
}
