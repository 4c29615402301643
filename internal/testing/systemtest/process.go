package systemtest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/tether"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// patience is for the slowest thing that a test waits for: fetching and starting Cassandra.
const patience = 4 * time.Minute

// A Process is a command that runs in the background. It can't outlive the test binary.
type Process struct {
	cmd    *exec.Cmd
	log    transcript
	exited chan struct{}
	err    error
}

// Spawn starts a command, such as "serve" or "tail", and stops it when the test ends.
func Spawn(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	testenv.Slow(t)
	p, err := spawn(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = p.Stop()
		review(t, strings.Join(cmd.Args[1:], " "), p.Log())
	})
	return p
}

func spawn(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.log, &p.log
	if err := tether.Start(cmd); err != nil {
		return nil, err
	}
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Log is all that the process has printed so far, on both outputs.
func (p *Process) Log() string { return p.log.String() }

// AwaitLog waits until the log matches a regular expression, and returns the match and its groups.
func (p *Process) AwaitLog(pattern string) ([]string, error) {
	re, deadline := regexp.MustCompile(pattern), time.After(patience)
	for gone := false; ; {
		if match := re.FindStringSubmatch(p.Log()); match != nil {
			return match, nil
		}
		if gone {
			return nil, fmt.Errorf("the process ended (%s) without printing %q", p.cmd.ProcessState, pattern)
		}
		select {
		case <-p.exited:
			gone = true
		case <-deadline:
			return nil, fmt.Errorf("the process didn't print %q in %s", pattern, patience)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// End sends a signal and returns how the process exited. It kills one that doesn't exit in a minute.
func (p *Process) End(signal os.Signal) error {
	if err := p.cmd.Process.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	defer time.AfterFunc(time.Minute, func() { _ = p.cmd.Process.Kill() }).Stop()
	<-p.exited
	return p.err
}

// Stop is End with SIGTERM.
func (p *Process) Stop() error { return p.End(syscall.SIGTERM) }

// review fails the test on a data race in another process, and shows the log of a test that failed.
func review(t testing.TB, name, log string) {
	if err := raceIn(log); err != nil {
		t.Error(err)
	}
	if t.Failed() {
		t.Logf("the log of %s:\n%s", name, log)
	}
}

func raceIn(log string) error {
	if strings.Contains(log, "DATA RACE") {
		return errors.New("the race detector reported a data race in chirper")
	}
	return nil
}

// A transcript is a buffer that can be read while a process writes to it.
type transcript struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (t *transcript) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.Write(b)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.String()
}
