package history_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestATokenOfAnAccountThatARestoreLostIsGoodForNothing(t *testing.T) {
	systems.Each(t, func(t *testing.T, s *systemtest.System) {
		chirp := func(u apitest.User) apitest.Response {
			return u.Do(http.MethodPost, "/api/chirps/"+u.ID, apitest.JSON{"message": "hello"})
		}
		kept := signUp(t, s)
		restore := byExport(t, s, "friend")
		lost, later := signUp(t, s), apitest.New(s.URL).SignIn(t, kept.ID, apitest.Password)
		kept.Do(http.MethodPost, "/api/logout", nil).Want(t, http.StatusNoContent)
		unseen := signUp(t, s)

		s.MustRun(t, "stop", "friend")
		restore()
		s.MustRun(t, "start", "friend")
		testenv.Eventually(t, "the lost account can't post", func() bool { return strings.Contains(string(chirp(lost).Body), "account_lost") })
		chirp(later).Want(t, http.StatusCreated)                            // Only its sign-in was lost.
		chirp(kept).WantProblem(t, http.StatusUnauthorized, "unauthorized") // Its sign-out was lost too, and still holds.

		s.MustRun(t, "stop", "friend")
		chirp(lost).WantProblem(t, http.StatusUnauthorized, "unauthorized")
		chirp(unseen).WantProblem(t, http.StatusServiceUnavailable, "unavailable") // By another clock, it might be new.
		s.MustRun(t, "start", "friend")
		testenv.Eventually(t, "the doubt is resolved", func() bool { return strings.Contains(string(chirp(unseen).Body), "account_lost") })

		heir := apitest.New(s.URL).SignUp(t, lost.ID)
		chirp(heir).Want(t, http.StatusCreated)
		chirp(lost).WantProblem(t, http.StatusUnauthorized, "unauthorized")
		for _, url := range []string{s.URL, "http://" + s.Instance(t, "friend", 1).Addr} {
			lost.At(url).Do(http.MethodPatch, "/api/users/"+lost.ID, apitest.JSON{"bio": "mine"}).WantProblem(t, http.StatusUnauthorized, "unauthorized")
		}
		s.MustRun(t, "verify")
	})
}
