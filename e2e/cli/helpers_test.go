// Package cli_test runs the chirper command as a person would: real processes, real signals.
package cli_test

import (
	"errors"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// wantFailure checks that a command fails with a single line that has all the phrases.
func wantFailure(t *testing.T, cmd *exec.Cmd, phrases ...string) {
	t.Helper()
	_, err := systemtest.Output(cmd)
	failure, ok := errors.AsType[*systemtest.Failure](err)
	if !ok || failure.Code != 1 || strings.Count(failure.Stderr, "\n") != 1 {
		t.Errorf("%q ended with %v, want status 1 and one line", cmd.Args[1:], err)
		return
	}
	for _, phrase := range phrases {
		if !strings.Contains(failure.Stderr, phrase) {
			t.Errorf("%v\nwant %q in it", failure, phrase)
		}
	}
}

func withEnv(cmd *exec.Cmd, env ...string) *exec.Cmd {
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

// devCommand is "chirper dev" on a free port and a new folder, unless flags say otherwise.
func devCommand(t *testing.T, flags ...string) *exec.Cmd {
	return systemtest.Command(append([]string{"dev", "--addr", "127.0.0.1:0", "--data", t.TempDir()}, flags...)...)
}

func awaitBanner(t *testing.T, dev *systemtest.Process) (url string) {
	t.Helper()
	url, err := dev.AwaitBanner()
	if err != nil {
		t.Fatal(err)
	}
	return url
}

func awaitLog(t *testing.T, p *systemtest.Process, pattern string) {
	t.Helper()
	if _, err := p.AwaitLog(pattern); err != nil {
		t.Fatal(err)
	}
}

// processState is what ps(1) says of a process: "T" if it is stopped, and "" if it is gone or only
// waits to be reaped.
func processState(t *testing.T, pid int) string {
	if _, err := exec.LookPath("ps"); err != nil {
		t.Skip("looking at processes needs ps")
	}
	out, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	if state := strings.TrimSpace(string(out)); state != "" && state[0] != 'Z' {
		return state[:1]
	}
	return ""
}

func awaitGone(t *testing.T, parts []systemtest.Instance) {
	t.Helper()
	for _, part := range parts {
		testenv.Eventually(t, part.Service+" to be gone", func() bool { return processState(t, part.PID) == "" })
	}
}

func signUp(t *testing.T, url, id string) {
	t.Helper()
	apitest.New(url).Retry(t, "POST", "/api/users", apitest.JSON{"userId": id, "name": "Test", "password": apitest.Password}).Want(t, http.StatusCreated)
}

// wantGet tries once: the commands under test promise that the system serves when they return.
func wantGet(t *testing.T, status int, url, path string) string {
	t.Helper()
	return string(apitest.New(url).Do("GET", path, nil).Want(t, status).Body)
}
