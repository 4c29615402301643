package supervisor

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/chirper/chirper/internal/ops/tether"
)

// FailurePrefix marks the line with which a child explains why it exits.
const FailurePrefix = "chirper: "

// drainTimeout is a little more than the 15 seconds that a service allows itself.
const drainTimeout = 20 * time.Second

// A process is one run of a program's command.
type process struct {
	cmd     *exec.Cmd
	addr    string
	started time.Time

	exited  chan struct{}
	failure string // why it exited; set before exited is closed

	up           atomic.Bool // it has been ready, whether or not it still is
	frozen       atomic.Bool
	endRequested atomic.Bool // it was told to exit
}

func startProcess(program Program, instance int, printLine func(string)) (*process, error) {
	cmd := program.Command(instance)
	addr, inherit, err := program.Port.open()
	if err != nil {
		return nil, err
	}
	for _, socket := range inherit {
		defer socket.Close()
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr, cmd.ExtraFiles = cmd.Stdout, inherit
	removeProxy := func() {}
	if program.Proxy != nil {
		if removeProxy, err = program.Proxy(instance, cmd, addr); err != nil {
			return nil, err
		}
	}
	if err := tether.Start(cmd); err != nil {
		removeProxy()
		return nil, err
	}

	p := &process{cmd: cmd, addr: addr, started: time.Now(), exited: make(chan struct{})}
	go func() {
		p.failure = relay(output, printLine)
		_ = cmd.Wait()
		removeProxy()
		if p.failure == "" {
			p.failure = cmd.ProcessState.String()
		}
		close(p.exited)
	}()
	return p, nil
}

// relay prints a child's output until it ends, but for the child's explanation, which it returns.
func relay(output io.Reader, printLine func(string)) (failure string) {
	lines := bufio.NewReaderSize(output, 64<<10)
	for {
		line, _, err := lines.ReadLine() // A longer line comes in pieces.
		if err != nil {
			return failure
		}
		if cause, ok := strings.CutPrefix(string(line), FailurePrefix); ok {
			failure = cause
		} else {
			printLine(string(line))
		}
	}
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// gaveUp reports whether the process chose to exit before it was ever ready.
func (p *process) gaveUp() bool {
	return !p.alive() && !p.up.Load() && !p.endRequested.Load() && p.cmd.ProcessState.Exited()
}

// signal can fail only if the process has ended, which settles any request.
func (p *process) signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

func (p *process) freeze() {
	p.signal(syscall.SIGSTOP)
	p.frozen.Store(true)
}

func (p *process) thaw() {
	p.signal(syscall.SIGCONT)
	p.frozen.Store(false)
}

func (p *process) kill() {
	p.endRequested.Store(true)
	p.signal(syscall.SIGKILL)
}

// drain asks the process to finish its work and exit, and kills it if that takes too long.
func (p *process) drain() {
	if p.endRequested.Swap(true) {
		return // A second SIGTERM would cut the first one's drain short.
	}
	p.signal(syscall.SIGTERM)
	p.thaw()
	time.AfterFunc(drainTimeout, p.kill)
}

// await waits for the process to exit.
func (p *process) await(ctx context.Context) error {
	select {
	case <-p.exited:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
