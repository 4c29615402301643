// Package examples_test runs the programs in examples/ against a real system, and kills them.
package examples_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var shared = systemtest.Shared{Args: []string{"--no-seed", "--write-rate", "0"}}

func TestMain(m *testing.M) { shared.Main(m) }

// build compiles without cgo, as the linter does, and so finds most packages in the cache.
func build(t *testing.T, module, pkg string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "example")
	cmd := exec.Command("go", "build", "-C", filepath.Join("../..", module), "-buildvcs=false", "-o", binary, pkg)
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

func command(token, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(cmd.Environ(), "CHIRPER_TOKEN="+token)
	return cmd
}

func await(t *testing.T, p *systemtest.Process, pattern string) []string {
	t.Helper()
	var match []string
	testenv.Eventually(t, "the output "+pattern, func() bool {
		match = regexp.MustCompile(pattern).FindStringSubmatch(p.Log())
		return match != nil
	})
	return match
}

func kill(t *testing.T, p *systemtest.Process) {
	t.Helper()
	if err := p.End(syscall.SIGKILL); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Fatalf("it had already ended: %v", err)
	}
}

// whileLiking runs during while one new user for each partition likes chirps of their own without a
// break, and takes every third like back. It returns the likes that each has left, as "id=7".
func whileLiking(t *testing.T, system *systemtest.System, during func()) (totals []string) {
	t.Helper()
	var users []apitest.User
	for partition := range 4 {
		users = append(users, apitest.New(system.URL).SignUp(t, testenv.UniqueIn("bird", partition)))
	}
	totals = make([]string, len(users))
	done := make(chan struct{})
	var all sync.WaitGroup
	defer all.Wait()
	defer close(done)
	for i, u := range users {
		all.Go(func() {
			for round, likes := 1, 0; ; round++ {
				path := "/api/chirps/" + u.ID + "/" + uuid.NewString() + "/likes/" + u.ID
				answers := []apitest.Response{u.Retry(t, http.MethodPut, path, nil)}
				if likes++; round%3 == 0 {
					answers = append(answers, u.Retry(t, http.MethodDelete, path, nil))
					likes--
				}
				if slices.ContainsFunc(answers, func(a apitest.Response) bool { return a.Status != http.StatusOK }) {
					t.Error(answers)
				}
				totals[i] = fmt.Sprint(u.ID, "=", likes)
				select {
				case <-done:
					return
				case <-time.After(50 * time.Millisecond):
				}
			}
		})
	}
	during()
	return totals
}

// refuses checks that a program ends, and names the remedy.
func refuses(t *testing.T, cmd *exec.Cmd, remedy string) {
	t.Helper()
	if _, err := systemtest.Output(cmd); err == nil || !strings.Contains(err.Error(), remedy) {
		t.Errorf("got %v, want a failure that names %q", err, remedy)
	}
}
