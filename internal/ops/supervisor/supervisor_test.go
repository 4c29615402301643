package supervisor_test

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func workers(n int) supervisor.Program {
	return supervisor.Program{Name: "worker", Instances: n, Port: supervisor.FreePorts{}}
}

func gateway(t *testing.T) supervisor.Program {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return supervisor.Program{Name: "gateway", Instances: 1, Port: supervisor.Share(listener)}
}

func TestBootFailsWithTheChildsOwnWords(t *testing.T) {
	r := newRig(t, workers(1), gateway(t))
	r.misbehave("refuse")
	for _, name := range []string{"worker", "gateway"} {
		err := r.Boot(t.Context(), name)
		if want := name + " did not start: the configuration is wrong"; err == nil || err.Error() != want {
			t.Errorf("Boot returned %v, want %s", err, want)
		}
	}
	r.Shutdown()
	if log := r.lines(""); log != nil {
		t.Errorf("the log has %q, though the error says it all", log)
	}
}

func TestACrashLoopGoesOnUntilAnOperatorEndsIt(t *testing.T) {
	r := newRig(t, workers(1))
	pid := r.do(supervisor.Start, "worker")[0].PID
	r.misbehave("refuse")
	_ = syscall.Kill(pid, syscall.SIGKILL)
	testenv.Eventually(t, "two failed restarts", func() bool { return len(r.lines("the configuration is wrong")) >= 2 })

	if got := r.do(supervisor.Stop, "worker")[0]; got.State != supervisor.Down || got.PID != 0 {
		t.Errorf("after stop the status is %+v", got)
	}
}

func TestRecycleReplacesOneAtATimeAndEachOnlyOnceItsReplacementIsUp(t *testing.T) {
	r := newRig(t, workers(2))
	r.do(supervisor.Start, "worker")
	r.do(supervisor.Recycle, "worker")

	var got []string
	for _, line := range r.lines("told to recycle", "is up", "draining")[2:] {
		before, _, _ := strings.Cut(line, ",")
		got = append(got, before)
	}
	want := []string{
		"worker/1 was told to recycle", "worker/1 is up", "worker/1 draining",
		"worker/2 was told to recycle", "worker/2 is up", "worker/2 draining",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the order was %q, want %q", got, want)
	}
}

func TestAFailedRecycleLeavesTheOriginalsServing(t *testing.T) {
	r := newRig(t, workers(2))
	before := r.do(supervisor.Start, "worker")
	r.misbehave("refuse")
	if _, err := r.Do(t.Context(), supervisor.Recycle, "worker"); err == nil || !strings.Contains(err.Error(), "the configuration is wrong") {
		t.Errorf("recycle returned %v", err)
	}
	if after := r.List(t.Context()); !slices.Equal(before, after) {
		t.Errorf("the processes changed from %v to %v", before, after)
	}
}

func TestRecyclingASharedPortRefusesNoConnection(t *testing.T) {
	r := newRig(t, gateway(t))
	addr := r.do(supervisor.Start, "gateway")[0].Addr

	ctx, stopKnocking := context.WithCancel(t.Context())
	failed := make(chan error, 1)
	go func() {
		var err error
		for err == nil && ctx.Err() == nil {
			_, err = askPID(t.Context(), addr)
		}
		failed <- err
	}()
	for range 5 {
		want := r.do(supervisor.Recycle, "gateway")[0].PID
		if got, err := askPID(t.Context(), addr); got != want {
			t.Errorf("after a recycle pid %d answered (%v), want %d", got, err, want)
		}
	}
	stopKnocking()
	if err := <-failed; err != nil {
		t.Errorf("a connection failed: %v", err)
	}
}

func TestASharedPortIsClosedWhileItsPartIsDown(t *testing.T) {
	r := newRig(t, gateway(t))
	addr := r.do(supervisor.Start, "gateway")[0].Addr
	for _, action := range []supervisor.Action{supervisor.Kill, supervisor.Stop} {
		r.do(action, "gateway")
		if conn, err := net.Dial("tcp", addr); !errors.Is(err, syscall.ECONNREFUSED) {
			t.Fatalf("after %s, dialling gave %v and %v", action, conn, err)
		}
		if again := r.do(supervisor.Start, "gateway")[0].Addr; again != addr {
			t.Errorf("the address changed from %s to %s", addr, again)
		}
	}
}

func TestKillGetsThroughWhileAStopHangs(t *testing.T) {
	r := newRig(t, workers(1))
	r.do(supervisor.Start, "worker")
	r.misbehave("hang")
	stopped := make(chan error)
	go func() {
		_, err := r.Do(t.Context(), supervisor.Stop, "worker")
		stopped <- err
	}()
	testenv.Eventually(t, "the drain to begin", func() bool { return r.lines("draining") != nil })

	if state := r.do(supervisor.Kill, "worker")[0].State; state != supervisor.Down {
		t.Errorf("after kill the state is %s", state)
	}
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}

func TestShutdownDrainsFrozenPartsTooAndTheDatabaseLast(t *testing.T) {
	database := supervisor.Program{Name: "database", Instances: 1, Port: supervisor.FreePorts{}, StopLast: true}
	r := newRig(t, database, workers(1))
	if err := r.Boot(t.Context(), "database", "worker"); err != nil {
		t.Fatal(err)
	}
	r.do(supervisor.Freeze, "worker")
	r.Shutdown()

	if got, want := r.lines("draining"), []string{"worker draining", "database draining"}; !slices.Equal(got, want) {
		t.Errorf("the order was %q, want %q", got, want)
	}
	if _, err := r.Do(t.Context(), supervisor.Start, "worker"); err == nil {
		t.Error("a process started after the shutdown")
	}
}

func TestTargets(t *testing.T) {
	r := newRig(t, workers(2))
	for target, want := range map[string]int{"worker": 2, " Worker ": 2, "worker/2": 1, "WORKER / 1": 1} {
		if got := len(r.do(supervisor.Kill, target)); got != want {
			t.Errorf("%q means %d instances, want %d", target, got, want)
		}
	}
	for target, want := range map[string]string{
		"wroker": "choose from worker", "worker/0": "from 1 to 2", "worker/3": "from 1 to 2", "worker/": "from 1 to 2",
		"worker/1": `is down: run "chirper start worker/1"`,
	} {
		if _, err := r.Do(t.Context(), supervisor.Freeze, target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("freeze %q returned %v, want %q in it", target, err, want)
		}
	}
}
