package replicas_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/token"
)

func TestRotatingUnderLoadFailsNoRequest(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		traffic, anyone := system.Traffic(t), apitest.New(system.URL)
		wren := anyone.SignUp(t, testenv.Unique("wren_"))
		socket, operator := wren.Dial(t, "/api/activity/"+wren.ID+"/live", nil), anyone.Bearer(system.Token(t, "operator"))
		secret, err := token.ReadSecret(filepath.Join(system.Data, "secret"))
		if err != nil {
			t.Fatal(err)
		}

		system.MustRun(t, "secret", "rotate")
		later := anyone.SignIn(t, wren.ID, apitest.Password)
		if _, err := token.NewKeys(secret).CheckSession(later.Token); err == nil {
			t.Error("the old key still signs")
		}
		post(later.Client, wren.ID).Want(t, http.StatusCreated)
		post(wren.Client, wren.ID).Want(t, http.StatusCreated)
		apitest.Next[apitest.Chirp](t, socket, 2)
		operator.Do(http.MethodGet, "/api/operator/users/"+wren.ID, nil).Want(t, http.StatusOK)
		wantNoFailures(t, system.Audit(t, traffic))

		system.MustRun(t, "secret", "rotate", "--revoke")
		wantClosed(t, socket, "key_revoked")
		operator.Do(http.MethodGet, "/api/operator/users/"+wren.ID, nil).WantProblem(t, http.StatusUnauthorized, "unauthorized")
		for _, ended := range []apitest.User{wren, later} {
			ended.Retry(t, http.MethodGet, "/api/users/"+wren.ID+"/sessions", nil).WantProblem(t, http.StatusUnauthorized, "unauthorized")
		}
		anyone.SignIn(t, wren.ID, apitest.Password).Post(t, "back with no restart")
		testenv.Eventually(t, "all are listed again", func() bool {
			status := anyone.Do(http.MethodGet, "/api/status", nil)
			return status.Status == http.StatusOK && !strings.Contains(string(status.Body), `"instances":1`)
		})
	})
}
