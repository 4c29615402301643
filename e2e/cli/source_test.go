package cli_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

const checkout = "../.."

func TestTheInstalledBinaryRunsFromAnEmptyFolderAndKeepsItsData(t *testing.T) {
	testenv.Slow(t)
	bin, folder := t.TempDir(), t.TempDir()
	install := exec.Command("go", "install", "-buildvcs=false", "./cmd/chirper")
	install.Dir, install.Env = checkout, append(os.Environ(), "GOBIN="+bin, "CGO_ENABLED=0")
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("go install: %v\n%s", err, output)
	}
	installed := func(args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, "chirper"), args...)
		cmd.Dir, cmd.Env = folder, []string{"PATH=" + bin} // No Go, no Node, no Java.
		return cmd
	}

	dev := systemtest.Spawn(t, installed("dev", "--addr", "127.0.0.1:0"))
	url := awaitBanner(t, dev)
	if page := wantGet(t, http.StatusOK, url, "/"); !strings.Contains(page, "<title>Chirper") {
		t.Errorf("the page is %s", page)
	}
	signUp(t, url, "auk")
	if err := dev.End(os.Interrupt); err != nil {
		t.Fatal(err)
	}

	url = awaitBanner(t, systemtest.Spawn(t, installed("dev", "--addr", "127.0.0.1:0")))
	apitest.New(url).SignIn(t, "auk", apitest.Password)
	if _, err := systemtest.Output(installed("verify")); err != nil {
		t.Error(err)
	}
}

func TestWatchRecyclesOnAChangeAndServesOnThroughABuildError(t *testing.T) {
	testenv.Slow(t)
	source := copyOfSource(t)
	system := &systemtest.System{Data: t.TempDir()}
	cmd := system.Command("dev", "--addr", "127.0.0.1:0", "--no-seed", "--watch")
	cmd.Dir = source
	// Without cgo, the dependencies are in the build cache from the test above.
	system.Process = systemtest.Spawn(t, withEnv(cmd, "CGO_ENABLED=0"))
	url := awaitBanner(t, system.Process)
	signUp(t, url, "auk")
	system.MustRun(t, "kill", "like")
	before := system.Instances(t)

	edited := filepath.Join(source, "cmd", "chirper", "edited.go")
	writeFile(t, edited, "package main\n\nfunc init() { misspelled() }\n")
	awaitLog(t, system.Process, `(?s)undefined: misspelled.*the build failed`)
	if after := system.Instances(t); !slices.Equal(before, after) {
		t.Errorf("a build error changed the processes from %v to %v", before, after)
	}
	wantGet(t, http.StatusOK, url, "/api/users/auk")

	writeFile(t, edited, "package main\n\nfunc init() { println(\"fresh off the compiler\") }\n")
	awaitLog(t, system.Process, `the new build is serving`)
	if got, want := strings.Count(system.Log(), "fresh off the compiler"), len(before)-1; got != want {
		t.Errorf("%d processes run the new code, want %d: all but the one that was killed", got, want)
	}
	wantGet(t, http.StatusOK, url, "/api/users/auk")
}

// copyOfSource copies what the binary is built from.
func copyOfSource(t *testing.T) string {
	source := t.TempDir()
	for _, dir := range []string{"cmd", "contracts", "eventstore", "gateway", "internal", "kit", "member", "services", "web/dist"} {
		if err := os.CopyFS(filepath.Join(source, dir), os.DirFS(filepath.Join(checkout, dir))); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{"go.mod", "go.sum", "web/embed.go"} {
		writeFile(t, filepath.Join(source, file), readFile(t, filepath.Join(checkout, file)))
	}
	return source
}
