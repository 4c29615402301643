package chaos_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos"
	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/report"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var logs = []string{"friend", "chirp", "like", "activity"}

// runWithBug has no faults but those given, and tells how often the bug struck.
func runWithBug(t *testing.T, bug, service string, replicas int, duration time.Duration, faults ...schedule.Fault) (*report.Report, int) {
	t.Helper()
	testenv.Slow(t)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	marks := t.TempDir()
	serve := func(name string, flags ...string) *exec.Cmd {
		cmd := systemtest.Command(append([]string{"serve", name}, flags...)...)
		if name == service {
			cmd.Path, cmd.Args = self, append(cmd.Args, "--bug", bug, "--marks", marks)
		}
		return cmd
	}
	result, err := chaos.Run(t.Context(), chaos.Config{
		Seed: 7, Duration: duration, Logs: logs, Out: t.TempDir(), Say: func(line string) { t.Log(line) },
		Plan: func(schedule.Shape) []schedule.Fault { return faults },
		Own:  chaos.Own{Services: append(slices.Clone(logs), "presence", "search"), Replicas: replicas, Store: "sqlite", Serve: serve},
	})
	if err != nil {
		t.Fatal(err)
	}
	return result, strikes(marks)
}

// wantFailure also wants the bad operation and the seed named, and the evidence kept.
func wantFailure(t *testing.T, result *report.Report, name, violation string) {
	t.Helper()
	first := check.First(result.Checks)
	if result.Passed || first == nil {
		t.Fatal("the run passed")
	}
	message := result.Err().Error()
	t.Log(message)
	pattern := `^the check "` + name + `" failed: operation \d+ at [\d.]+ s ` + violation + `.*--seed 7 `
	if !regexp.MustCompile(pattern).MatchString(message) {
		t.Fatalf("the message does not match %s", pattern)
	}
	for file, want := range map[string]string{
		filepath.Join(result.Evidence, "operations.jsonl"): `"key":"` + first.Violations[0].Op.Key + `"`,
		filepath.Join(result.Evidence, "events.jsonl"):     "UserCreated",
		filepath.Join(result.Evidence, "system.log"):       "is up",
		result.Timeline: "✗ " + name,
	} {
		if content, err := os.ReadFile(file); err != nil || !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %s (error %v)", file, want, err)
		}
	}
}

func TestCatchesAnAcknowledgedCommitThatIsDropped(t *testing.T) {
	result, _ := runWithBug(t, "dropped commit", "chirp", 1, time.Second)
	wantFailure(t, result, "once", `\(\w+ post .*\): it was acknowledged at chirp:`)
}

func TestCatchesOffsetsStoredBeforeTheRows(t *testing.T) {
	result, _ := runWithBug(t, "offsets first", "chirp", 1, time.Second)
	wantFailure(t, result, "read-models", `.*: GET /api/chirps/\w+\?limit=200 lacks`)
}

func TestCatchesACountAddedTwice(t *testing.T) {
	result, _ := runWithBug(t, "double count", "friend", 1, time.Second)
	wantFailure(t, result, "read-models", `.*: GET /api/users/\w+ has .*followerCount`)
}

// The bug needs two writers on one partition, so each gateway is left with another instance. How often
// they then meet is up to the machine: a run in which they hardly did is repeated for longer.
func TestCatchesAnUnconditionalAppend(t *testing.T) {
	for duration := 5 * time.Second; duration < time.Minute; duration *= 2 {
		split := schedule.Fault{For: duration, Class: schedule.Network, Action: "cut", Targets: []string{"chirp/1 → gateway/1", "chirp/2 → gateway/2"}}
		if result, overwritten := runWithBug(t, "unconditional append", "chirp", 2, duration, split); overwritten >= 2 {
			wantFailure(t, result, "once", `\(\w+ post .*\): it was acknowledged at chirp:\d+:\d+, and its event is not there`)
			return
		}
	}
	t.Fatal("the two writers never met")
}
