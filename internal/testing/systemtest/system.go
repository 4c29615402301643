// Package systemtest runs the real chirper binary for tests: a whole system under "chirper dev", and
// the commands that work on it.
//
//	system := systemtest.Start(t, "--no-seed", "--replicas", "2")
//	system.MustRun(t, "kill", "like/1")
//
// Subtests may share a system. To share one among all tests of a package, use [Shared].
//
// Under "go test -short", a test that starts a system or spawns a process is skipped. One that only runs
// a [Command] calls [testenv.Slow] itself.
package systemtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/testenv"
)

// A System is "chirper dev" on a free port. It embeds the process, for Stop, End and AwaitLog.
type System struct {
	*Process
	URL   string // the gateway's, as in http://127.0.0.1:40123
	Data  string // the data folder
	Store string // the --store of a [Shared] system

	args       []string
	earlierLog string
}

// Start runs "chirper dev" with these flags on an empty data folder, and waits until it is ready and
// seeded. When the test ends the system is stopped, and its log is shown if the test failed.
func Start(t testing.TB, args ...string) *System {
	t.Helper()
	return StartIn(t, t.TempDir(), args...)
}

// StartIn is Start on a data folder that the test has prepared.
func StartIn(t testing.TB, data string, args ...string) *System {
	t.Helper()
	testenv.Slow(t)
	s, err := Launch(data, args...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.Stop()
		review(t, "the system", s.Log())
	})
	return s
}

// Launch is StartIn for TestMain. The caller must call Close.
func Launch(data string, args ...string) (*System, error) {
	s := &System{Data: data, args: args}
	if err := s.launch("127.0.0.1:0"); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *System) launch(addr string) error {
	p, err := spawn(s.Command(slices.Concat([]string{"dev", "--addr", addr}, s.args)...))
	if err != nil {
		return err
	}
	if s.Process != nil {
		s.earlierLog = s.Log()
	}
	s.Process = p
	s.URL, err = p.AwaitBanner()
	if err != nil {
		_ = p.Stop()
		return fmt.Errorf("start the system: %w\n%s", err, p.Log())
	}
	return nil
}

// AwaitBanner waits until a "chirper dev" is ready, and returns its URL.
func (p *Process) AwaitBanner() (url string, err error) {
	match, err := p.AwaitLog(`Chirper is ready at (http://\S+)\s`)
	if err != nil {
		return "", err
	}
	return match[1], nil
}

// Close stops the system. It fails if the stop was not clean or the log reports a data race.
func (s *System) Close() error {
	return errors.Join(s.Stop(), raceIn(s.Log()))
}

// Restart stops the system if it runs, and starts it again on the same data, address and flags.
func (s *System) Restart(t testing.TB) {
	t.Helper()
	_ = s.Stop()
	if err := s.launch(strings.TrimPrefix(s.URL, "http://")); err != nil {
		t.Fatal(err)
	}
}

// Log is the merged log of all processes, across restarts.
func (s *System) Log() string { return s.earlierLog + s.Process.Log() }

// Command returns a chirper command that is aimed at this system and not yet started.
func (s *System) Command(args ...string) *exec.Cmd {
	cmd := Command(args...)
	cmd.Env = append(cmd.Env, "CHIRPER_DATA="+s.Data)
	return cmd
}

// Run runs a chirper command on this system. If the command fails, the error is a *Failure.
func (s *System) Run(args ...string) (stdout string, err error) {
	return Output(s.Command(args...))
}

// MustRun is Run for a command that has to succeed.
func (s *System) MustRun(t testing.TB, args ...string) (stdout string) {
	t.Helper()
	stdout, err := s.Run(args...)
	if err != nil {
		t.Fatalf("%v\n%s", err, stdout)
	}
	return stdout
}

// Token returns a token with the scope "streams" or "operator".
func (s *System) Token(t testing.TB, scope string) string {
	t.Helper()
	return strings.TrimSpace(s.MustRun(t, "token", "--scope", scope))
}

// An Instance is a row of "chirper ps".
type Instance struct {
	Service  string `json:"service"`
	Instance int    `json:"instance"`
	PID      int    `json:"pid"`
	Addr     string `json:"addr"`
	State    string `json:"state"`
}

// Instances returns all rows of "chirper ps".
func (s *System) Instances(t testing.TB) []Instance {
	t.Helper()
	var rows []Instance
	if err := json.Unmarshal([]byte(s.MustRun(t, "ps", "--json")), &rows); err != nil {
		t.Fatal(err)
	}
	return rows
}

// Instance returns one row of "chirper ps".
func (s *System) Instance(t testing.TB, service string, instance int) Instance {
	t.Helper()
	for _, row := range s.Instances(t) {
		if row.Service == service && row.Instance == instance {
			return row
		}
	}
	t.Fatalf("ps doesn't list %s/%d", service, instance)
	return Instance{}
}
