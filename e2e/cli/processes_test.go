package cli_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestOperatorCommands(t *testing.T) {
	system := systemtest.Start(t, "--no-seed", "--replicas", "2")
	signUp(t, system.URL, "auk")

	t.Run("freeze and thaw", func(t *testing.T) {
		pid := system.Instance(t, "like", 2).PID
		system.MustRun(t, "freeze", " Like/2 ")
		testenv.Eventually(t, "the process to stop", func() bool { return processState(t, pid) == "T" })
		if one, two := system.Instance(t, "like", 1).State, system.Instance(t, "like", 2).State; one != "up" || two != "frozen" {
			t.Errorf("the instances are %s and %s", one, two)
		}
		system.MustRun(t, "thaw", "like")
		if part := system.Instance(t, "like", 2); part.State != "up" || part.PID != pid || processState(t, pid) == "T" {
			t.Errorf("after thaw ps lists %+v, and its state is %s", part, processState(t, pid))
		}
	})

	t.Run("recycle replaces every instance", func(t *testing.T) {
		for _, name := range []string{"friend", "gateway"} {
			var replaced []systemtest.Instance
			for _, part := range system.Instances(t) {
				if part.Service == name {
					replaced = append(replaced, part)
				}
			}
			system.MustRun(t, "recycle", name)
			wantGet(t, http.StatusOK, system.URL, "/api/users/auk")
			awaitGone(t, replaced)
		}
	})

	t.Run("with the gateway dead", func(t *testing.T) {
		system.MustRun(t, "kill", "gateway")
		if answer := apitest.New(system.URL).Do("GET", "/", nil); !strings.Contains(answer.String(), "connection refused") {
			t.Errorf("the port answered %q", answer)
		}
		wantFailure(t, system.Command("consumers"), "chirper start gateway")
		system.MustRun(t, "recycle", "friend/1")
		system.MustRun(t, "start", "gateway")
		wantGet(t, http.StatusOK, system.URL, "/api/users/auk")
	})

	t.Run("through the gateway", func(t *testing.T) {
		remote := func(scope string, args ...string) []string {
			return append(args, "--url", system.URL, "--token", system.Token(t, scope))
		}
		wantFailure(t, systemtest.Command(remote("streams", "kill", "like/1")...), "scope operator")
		wantFailure(t, systemtest.Command(remote("operator", "kill", "gateway")...), "--data")
		for _, step := range [][2]string{{"kill", "down"}, {"start", "up"}} {
			action, want := step[0], step[1]
			if _, err := systemtest.Output(systemtest.Command(remote("operator", action, "like/1")...)); err != nil {
				t.Fatal(err)
			}
			if got := system.Instance(t, "like", 1).State; got != want {
				t.Errorf("after %s the state is %s", action, got)
			}
		}
	})

	t.Run("the control port needs a token", func(t *testing.T) {
		var urls struct{ Control string }
		content, err := os.ReadFile(filepath.Join(system.Data, "dev.json"))
		if err = errors.Join(err, json.Unmarshal(content, &urls)); err != nil {
			t.Fatal(err)
		}
		apitest.New(urls.Control).Do("POST", "/api/operator/processes/kill/like", nil).Want(t, http.StatusUnauthorized)
	})

	t.Run("mistakes", func(t *testing.T) {
		wantFailure(t, system.Command("kill"), "NAME")
		wantFailure(t, system.Command("kill", "owl"), "owl", "like")
		wantFailure(t, system.Command("kill", "like/3"), "from 1 to 2")
		wantFailure(t, system.Command("ps", "--url", system.URL), "--token")
		wantFailure(t, system.Command("token", "--scope", "member"), "streams or operator")
	})

	t.Run("consumers and verify", func(t *testing.T) {
		if list := system.MustRun(t, "consumers"); !strings.Contains(list, "chirp/like-counts") {
			t.Errorf("consumers printed %s", list)
		}
		system.MustRun(t, "verify")
		system.MustRun(t, "kill", "chirp")
		wantFailure(t, system.Command("verify"), "not verified", "chirp")
	})
}

func TestTokenCreatesNoSecret(t *testing.T) {
	testenv.Slow(t)
	data := t.TempDir()
	wantFailure(t, systemtest.Command("token", "--data", data), "no secret", "chirper dev")
	if files, _ := os.ReadDir(data); len(files) != 0 {
		t.Errorf("token left %v", files)
	}
}
