package chaos_test

import (
	"cmp"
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
	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var logs = []string{"friend", "chirp", "like", "activity"}

// A plan returns all the faults of a run.
type plan = func(schedule.Shape) []schedule.Fault

func only(faults ...schedule.Fault) plan {
	return func(schedule.Shape) []schedule.Fault { return faults }
}

func run(t *testing.T, command func(args ...string) *exec.Cmd, replicas int, duration time.Duration, faults plan) *report.Report {
	t.Helper()
	testenv.Slow(t)
	result, err := chaos.Run(t.Context(), chaos.Config{
		Seed: 7, Duration: duration, Logs: logs, Basic: true, Out: t.TempDir(), Say: func(line string) { t.Log(line) }, Plan: faults,
		Own: chaos.Own{Services: append(slices.Clone(logs), "presence", "search"), Replicas: replicas, Store: "sqlite", Command: command},
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// runWithBug also tells how often the bug struck.
func runWithBug(t *testing.T, bug, service string, replicas int, duration time.Duration, faults plan) (*report.Report, int) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	marks := t.TempDir()
	command := func(args ...string) *exec.Cmd {
		cmd := systemtest.Command(args...)
		if args[0] == "serve" && args[1] == service {
			cmd.Path, cmd.Args = self, append(cmd.Args, "--bug", bug, "--marks", marks)
		}
		return cmd
	}
	return run(t, command, replicas, duration, faults), strikes(marks)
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
	result, _ := runWithBug(t, "dropped commit", "chirp", 1, time.Second, only())
	wantFailure(t, result, "once", `\(\w+ post .*\): it was acknowledged at chirp:`)
}

func TestCatchesOffsetsStoredBeforeTheRows(t *testing.T) {
	result, _ := runWithBug(t, "offsets first", "chirp", 1, time.Second, only())
	wantFailure(t, result, "read-models", `.*: GET /api/chirps/\w+\?limit=200 lacks`)
}

func TestCatchesACountAddedTwice(t *testing.T) {
	result, _ := runWithBug(t, "double count", "friend", 1, time.Second, only())
	wantFailure(t, result, "read-models", `.*: GET /api/users/\w+ has .*followerCount`)
}

// The bug needs two writers on one partition, so each gateway is left with another instance. How often
// they then meet is up to the machine: a run in which they hardly did is repeated for longer. An instance
// that finds its commit overwritten serves no more, so both are restarted at the end, without the bug.
func TestCatchesAnUnconditionalAppend(t *testing.T) {
	for duration := 5 * time.Second; duration < time.Minute; duration *= 2 {
		split := schedule.Fault{For: duration, Class: schedule.Network, Action: "cut", Targets: []string{"chirp/1 → gateway/1", "chirp/2 → gateway/2"}}
		restart := schedule.Fault{At: duration, Class: schedule.Process, Action: "kill", Targets: []string{"chirp/1", "chirp/2"}}
		if result, overwritten := runWithBug(t, "unconditional append", "chirp", 2, duration+time.Second, only(split, restart)); overwritten >= 2 {
			wantFailure(t, result, "once", `\(\w+ post .*\): (it was acknowledged at chirp:\d+:\d+, and its event is not there|it took effect twice)`)
			return
		}
	}
	t.Fatal("the two writers never met")
}

// restoreOf has users write between the export and the restore, for as long as the run goes on.
func restoreOf(log string) plan {
	return func(shape schedule.Shape) []schedule.Fault {
		return []schedule.Fault{shape.Restore(0, time.Minute, supervisor.Kill, log)}
	}
}

// The second restore takes the first one's file. Users must have written between the two exports, so a
// run in which they had no time to is repeated for longer.
func TestCatchesARestoreFromAnOlderBackup(t *testing.T) {
	for gap := time.Second; gap < time.Minute; gap *= 2 {
		var firstFile string
		command := func(args ...string) *exec.Cmd {
			if args[0] == "restore" {
				firstFile = cmp.Or(firstFile, args[1])
				args[1] = firstFile
			}
			return systemtest.Command(args...)
		}
		result := run(t, command, 1, 2*gap+gap/4, func(shape schedule.Shape) []schedule.Fault {
			return []schedule.Fault{shape.Restore(0, 0, supervisor.Kill, "like"), shape.Restore(2*gap, 0, supervisor.Kill, "like")}
		})
		if r := result.Restores; len(r) == 2 && r[1].MustKeep >= r[0].MustKeep+r[0].MayLose+10 {
			wantFailure(t, result, "once", `\(\w+ (un)?like .*\): it was acknowledged at like:`)
			return
		}
	}
	t.Fatal("users never wrote between two restores")
}

func TestCatchesAReadModelThatKeepsLostEvents(t *testing.T) {
	for duration := 2 * time.Second; duration < time.Minute; duration *= 2 {
		if result, _ := runWithBug(t, "rebuild in place", "chirp", 1, duration, restoreOf("like")); len(result.Restores) == 1 && result.Restores[0].Lost >= 30 {
			wantFailure(t, result, "read-models", `.*: GET /api/chirps/\w+\?limit=200 has .*"likes"`)
			return
		}
	}
	t.Fatal("the restore never lost enough")
}
