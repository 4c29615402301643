package chaos_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/chirper/chirper/internal/ops/chaos/report"
	"github.com/chirper/chirper/internal/ops/tether"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// mustPass wants a run that had something to check, and that left only its timeline.
func mustPass(t *testing.T, args ...string) (result report.Report) {
	t.Helper()
	out := t.TempDir()
	var stdout, stderr strings.Builder
	cmd := systemtest.Command(append([]string{"chaos", "--json", "--out", out}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := tether.Run(cmd); err != nil { // The run bounds its own time.
		log, _ := os.ReadFile(systemLogIn(out))
		t.Fatalf("%v\n%s\n%s\n%s", err, &stderr, &stdout, log[max(0, len(log)-32<<10):])
	}
	if err := json.Unmarshal([]byte(stdout.String()), &result); err != nil {
		t.Fatal(err)
	}
	t.Logf("%d faults, %d operations, writes %+v", result.Faults, result.Operations, result.Writes)
	if !result.Passed || result.Faults == 0 || result.Writes.Acknowledged == 0 || len(result.Checks) < 8 {
		t.Errorf("the report is %s", &stdout)
	}
	for _, c := range result.Checks {
		if c.Checked == 0 {
			t.Errorf("the check %s had nothing to check", c.Name)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(out, "*", "*")); !slices.Equal(left, []string{result.Timeline}) {
		t.Errorf("the run left %q, and its timeline is %s", left, result.Timeline)
	}
	return result
}

func systemLogIn(out string) string {
	found, _ := filepath.Glob(filepath.Join(out, "*", "evidence", "system.log"))
	return strings.Join(found, "")
}

func TestGuaranteesHoldUnderChaos(t *testing.T) {
	testenv.Slow(t)
	t.Run("sqlite", func(t *testing.T) { mustPass(t, "--seed", "9", "--duration", "10s") }) // It restores all logs.
	t.Run("cassandra", func(t *testing.T) {
		// This seed's first restore waits for no other fault, so it happens however slow the machine is.
		if result := mustPass(t, "--seed", "2", "--duration", "10s", "--store", testenv.CassandraURL(t)); result.Restores == nil {
			t.Error("no log was restored")
		}
	})
}

func TestARunningSystemIsLeftWhole(t *testing.T) {
	system := systemtest.Start(t, "--no-seed")
	system.MustRun(t, "set", "like.slow", "1s")
	if _, err := system.Run("chaos", "--data", system.Data, "--out", t.TempDir()); err == nil || !strings.Contains(err.Error(), "like.slow set to 1s") {
		t.Errorf("a system with a fault of its own gave %v", err)
	}
	system.MustRun(t, "set", "like.slow", "off")

	result := mustPass(t, "--seed", "3", "--duration", "4s", "--data", system.Data)
	for _, kind := range result.Kinds {
		if strings.HasPrefix(kind.Name, "network") || strings.HasPrefix(kind.Name, "backup") {
			t.Errorf("the run claims faults of the kind %q", kind.Name)
		}
	}
	for _, part := range system.Instances(t) {
		if part.State != "up" {
			t.Errorf("%s is %s", part.Service, part.State)
		}
	}
}

func TestCtrlCLeavesNothing(t *testing.T) {
	testenv.Slow(t)
	out := t.TempDir()
	run := systemtest.Spawn(t, systemtest.Command("chaos", "--seed", "1", "--replicas", "1", "--out", out))
	var log []byte
	testenv.Eventually(t, "a frozen process", func() bool {
		log, _ = os.ReadFile(systemLogIn(out))
		return strings.Contains(string(log), "was told to freeze")
	})
	if err := run.End(syscall.SIGINT); err == nil || !strings.Contains(run.Log(), "interrupted") {
		t.Errorf("an interrupted run ended with %v:\n%s", err, run.Log())
	}
	pids := regexp.MustCompile(`with pid (\d+)`).FindAllSubmatch(log, -1)
	if len(pids) < 8 {
		t.Fatalf("the log names %d processes", len(pids))
	}
	for _, match := range pids {
		if pid, _ := strconv.Atoi(string(match[1])); syscall.Kill(pid, 0) == nil {
			t.Errorf("process %d is still there", pid)
		}
	}
	if left, _ := os.ReadDir(out); len(left) > 0 {
		t.Errorf("the run left %v", left)
	}
}

func TestBadFlagsNameTheRemedy(t *testing.T) {
	testenv.Slow(t)
	for args, want := range map[string]string{
		"--duration 0s":       "--duration must be from 1s to 30m",
		"--duration 31m":      "--duration must be from 1s to 30m",
		"--replicas 0":        "--replicas must be from 1",
		"--cassandra-nodes 3": "add --store cassandra",
		"--store postgres":    "--store is sqlite, cassandra or a URL",
		"--token secret":      "add --url",
		"--store cassandra://127.0.0.1:1/" + strings.Repeat("k", 27): "at most 26 characters",
		"--data nowhere":                   "no system is running in nowhere",
		"--data nowhere --store cassandra": "--store describes a throw-away system",
	} {
		cmd := systemtest.Command(append([]string{"chaos"}, strings.Fields(args)...)...)
		cmd.Dir = t.TempDir()
		if _, err := systemtest.Output(cmd); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
		if left, _ := filepath.Glob(filepath.Join(cmd.Dir, ".chirper", "chaos", "*")); left != nil {
			t.Errorf("%s left %q", args, left)
		}
	}
}
