package cli_test

import (
	"net/http"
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

func TestALocalCassandraIsAPartLikeAnyOther(t *testing.T) {
	testenv.CassandraURL(t) // Where tests have a Cassandra, they have the tools to start another.
	system := systemtest.Start(t, "--no-seed", "--store", "cassandra")
	signUp(t, system.URL, "auk")

	parts := system.Instances(t)
	node := system.Instance(t, "cassandra", 1)
	if node.State != "up" || !strings.HasPrefix(node.Addr, "127.0.0.1:") {
		t.Fatalf("ps lists %+v", node)
	}
	system.MustRun(t, "freeze", "cassandra")
	_ = system.End(syscall.SIGKILL)
	awaitGone(t, parts)

	system.Restart(t)
	wantGet(t, http.StatusOK, system.URL, "/api/users/auk")
	parts = system.Instances(t)
	if err := system.Stop(); err != nil {
		t.Errorf("dev ended with %v", err)
	}
	awaitGone(t, parts)
}
