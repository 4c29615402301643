package cli_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestWithoutTheToolsForCassandraDevSaysWhatToInstall(t *testing.T) {
	testenv.Slow(t)
	// A Java 17 in one of the usual places is found even so, and then it is Maven that is missing.
	bare := withEnv(devCommand(t, "--store", "cassandra"), "PATH=", "JAVA_HOME=", "XDG_CACHE_HOME=", "HOME="+t.TempDir())
	wantFailure(t, bare, "is not installed", "apt install", "brew install")
}

func TestALocalCassandraIsKilledAndRestoredLikeAnyOtherStore(t *testing.T) {
	testenv.CassandraURL(t) // Where tests have a Cassandra, they have the tools to start another.
	system := systemtest.Start(t, "--no-seed", "--store", "cassandra")
	signUp(t, system.URL, "auk")

	parts := system.Instances(t)
	node := system.Instance(t, "cassandra", 1)
	if node.State != "up" || !strings.HasPrefix(node.Addr, "127.0.0.1:") {
		t.Fatalf("ps lists %+v", node)
	}
	// The files of a frozen node are a backup of one moment.
	files, backup, offsets := filepath.Join(system.Data, "cassandra"), filepath.Join(t.TempDir(), "backup"), filepath.Join(t.TempDir(), "offsets")
	system.MustRun(t, "freeze", "cassandra")
	if err := os.CopyFS(backup, os.DirFS(files)); err != nil {
		t.Fatal(err)
	}
	system.MustRun(t, "thaw", "cassandra")
	lost := testenv.UniqueIn("lost_", 0)
	signUp(t, system.URL, lost)
	system.MustRun(t, "tail", "friend", "--no-follow", "--offsets", offsets)
	system.MustRun(t, "verify")
	system.MustRun(t, "freeze", "cassandra")
	_ = system.End(syscall.SIGKILL)
	awaitGone(t, parts)

	if err := errors.Join(os.RemoveAll(files), os.Rename(backup, files)); err != nil {
		t.Fatal(err)
	}
	system.Restart(t)
	wantGet(t, http.StatusOK, system.URL, "/api/users/auk")
	wantGet(t, http.StatusNotFound, system.URL, "/api/users/"+lost)
	signUp(t, system.URL, testenv.UniqueIn("new_", 0))
	wantFailure(t, system.Command("tail", "friend", "--no-follow", "--offsets", offsets), "diverged")
	system.MustRun(t, "verify")
	parts = system.Instances(t)
	if err := system.Stop(); err != nil {
		t.Errorf("dev ended with %v", err)
	}
	awaitGone(t, parts)
}
