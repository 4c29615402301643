package cli_test

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestDevRefusesWithOneLine(t *testing.T) {
	testenv.Slow(t)
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()

	wantFailure(t, devCommand(t, "--addr", busy.Addr().String()), busy.Addr().String(), "in use", "--addr")
	wantFailure(t, devCommand(t, "--addr", "nine-thousand"), "--addr")
	wantFailure(t, devCommand(t, "--replicas", "0"), "--replicas")
	wantFailure(t, devCommand(t, "--store", "postgres"), "sqlite", "cassandra")
	wantFailure(t, devCommand(t, "--relpicas", "2"), "--relpicas", "--help")
	wantFailure(t, withEnv(devCommand(t), "CHIRPER_REPLICAS=two"), "CHIRPER_REPLICAS")
	wantFailure(t, systemtest.Command("dve"), "dve", "dev")

	outsideTheSource := devCommand(t, "--watch")
	outsideTheSource.Dir = t.TempDir()
	wantFailure(t, outsideTheSource, "--watch", "checkout")
}

func TestDevRefusesWhatTheDataFolderRulesOut(t *testing.T) {
	system := systemtest.Start(t, "--no-seed", "--partitions", "2")
	wantFailure(t, devCommand(t, "--data", system.Data), system.Data, "in use")
	system.MustRun(t, "ps") // The second one took nothing from the first.

	if err := system.Stop(); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, devCommand(t, "--data", system.Data, "--partitions", "8"), "partitions", "2", "8")
}

func TestCtrlCStopsEverythingCleanly(t *testing.T) {
	system := systemtest.Start(t, "--no-seed")
	parts := system.Instances(t)
	stream := apitest.New("http://"+system.Instance(t, "chirp", 1).Addr).Bearer(system.Token(t, "streams")).Dial(t, "/api/streams/chirp", nil)
	system.MustRun(t, "freeze", "chirp")

	ended := make(chan error, 1)
	go func() { ended <- system.End(os.Interrupt) }()
	apitest.Rest[any](t, stream, websocket.StatusGoingAway) // Only a service that drains says goodbye.
	if err := <-ended; err != nil {
		t.Errorf("dev ended with %v", err)
	}
	for _, part := range parts {
		if state := processState(t, part.PID); state != "" {
			t.Errorf("%s outlived dev, in state %s", part.Service, state)
		}
	}
	wantFailure(t, system.Command("ps"), "no system is running", "chirper dev")
}

func TestKillingDevLeavesNoOrphans(t *testing.T) {
	system := systemtest.Start(t, "--no-seed")
	signUp(t, system.URL, "auk")
	parts := system.Instances(t)
	system.MustRun(t, "freeze", "chirp")

	_ = system.End(syscall.SIGKILL)
	awaitGone(t, parts)
	wantFailure(t, system.Command("ps"), "no system is running")

	system.Restart(t)
	wantGet(t, http.StatusOK, system.URL, "/api/users/auk")
}

func TestEveryFlagIsAlsoInTheEnvironment(t *testing.T) {
	testenv.Slow(t)
	data := filepath.Join(t.TempDir(), "new folder")
	dev := systemtest.Spawn(t, withEnv(systemtest.Command("dev", "--replicas", "2"),
		"CHIRPER_ADDR=127.0.0.1:0", "CHIRPER_DATA="+data, "CHIRPER_NO_SEED=true", "CHIRPER_REPLICAS=3",
		"CHIRPER_SECRET_FILE="+filepath.Join(t.TempDir(), "not for the children")))
	url := awaitBanner(t, dev)

	wantGet(t, http.StatusNotFound, url, "/api/users/wren")
	// What is typed wins over the environment, also where the two are different flags.
	list, err := systemtest.Output(withEnv(systemtest.Command("ps", "--data", data), "CHIRPER_URL=http://127.0.0.1:1"))
	if err != nil || !strings.Contains(list, "like/2") || strings.Contains(list, "like/3") {
		t.Errorf("ps printed %s (%v), want two instances of like", list, err)
	}
	if _, err := systemtest.Output(systemtest.Command("verify", "--data", data)); err != nil {
		t.Errorf("the parts don't use the secret in the data folder: %v", err)
	}
}

func TestAProcessThatDiesIsRestartedButOneTakenDownStaysDown(t *testing.T) {
	system := systemtest.Start(t, "--no-seed")
	system.MustRun(t, "kill", "like")
	system.MustRun(t, "stop", "chirp")

	// These die later than the two above, so a restart of those would have come first.
	for _, name := range []string{"friend", "gateway"} {
		pid := system.Instance(t, name, 1).PID
		_ = syscall.Kill(pid, syscall.SIGKILL)
		testenv.Eventually(t, name+" to be restarted", func() bool {
			part := system.Instance(t, name, 1)
			return part.State == "up" && part.PID != pid
		})
	}
	signUp(t, system.URL, "auk")
	for _, name := range []string{"like", "chirp"} {
		if part := system.Instance(t, name, 1); part.State != "down" || part.PID != 0 {
			t.Errorf("ps lists %+v, want it down", part)
		}
	}

	system.MustRun(t, "start", "like")
	system.MustRun(t, "start", "chirp")
	wantGet(t, http.StatusOK, system.URL, "/api/status")
}
