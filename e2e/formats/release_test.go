package formats_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// buildRelease returns the binary of the first release.
func buildRelease(t *testing.T) string {
	testenv.Slow(t)
	test, err := os.Executable()
	check(t, err)
	folder := filepath.Join(filepath.Dir(test), "release") // Here it lasts for all tests, and "go test" removes it.
	if _, err := os.Stat(filepath.Join(folder, "chirper")); err == nil {
		return filepath.Join(folder, "chirper")
	}
	check(t, os.MkdirAll(folder, 0o700))
	unpack := exec.Command("sh", "-c", `git -C ../.. archive 4deede3 | tar -x -C "$0"`, folder)
	if output, err := unpack.CombinedOutput(); err != nil {
		t.Skipf("the first release is not in this clone: %s", output)
	}
	build := exec.Command("go", "build", "-buildvcs=false", "./cmd/chirper")
	build.Dir, build.Env = folder, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(folder, "chirper")
}

func TestAnInstanceOfTheFirstReleaseStopsAtTheMigrationAndHarmsNothing(t *testing.T) {
	release := buildRelease(t)
	for _, kind := range []string{"sqlite", "cassandra"} {
		t.Run(kind, func(t *testing.T) {
			s, store := &systemtest.System{Data: t.TempDir()}, kind
			if kind == "cassandra" {
				store = testenv.CassandraURL(t)
			}
			gateway, err := systemtest.Spawn(t, s.Command("serve", "gateway", "--addr", "127.0.0.1:0")).AwaitLog(`ready\s+url=(\S+)`)
			check(t, err)
			api := apitest.New(gateway[1])
			serve := func(instance string, old bool) *exec.Cmd {
				cmd := s.Command("serve", "friend", "--gateway", api.URL, "--store", store, "--instance", instance)
				if old {
					cmd.Path = release
				}
				return cmd
			}
			tail := func() string {
				return s.MustRun(t, "tail", "friend", "--no-follow", "--url", api.URL, "--token", s.Token(t, "streams"))
			}
			old := systemtest.Spawn(t, serve("1", true))
			wren := api.SignUp(t, "wren")
			before := tail()

			// Writes go on through the upgrade, and each is made once.
			current := systemtest.Spawn(t, serve("2", false))
			changes := 0
			testenv.Eventually(t, "the old instance stops serving, and says why", func() bool {
				changes++
				wren.Retry(t, "PATCH", "/api/users/wren", apitest.JSON{"bio": fmt.Sprint(changes)}).Want(t, http.StatusOK)
				return strings.Contains(old.Log(), "format 2: use a newer release") && strings.Contains(current.Log(), "ready")
			})
			check(t, old.Stop())
			api.SignIn(t, "wren", apitest.Password)
			if after := tail(); !strings.HasPrefix(after, before) || strings.Count(after, "ProfileChanged") != changes {
				t.Errorf("the log was\n%sand after %d changes it is\n%s", before, changes, after)
			}

			if _, err := systemtest.Output(serve("1", true)); !strings.Contains(fmt.Sprint(err), "stored in format 2") {
				t.Errorf("the old release starts with %v", err)
			}
		})
	}
}
