package supervisor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v4"
)

// A process that ran this long was not in a crash loop, so its restart needn't wait.
const stableAfter = 10 * time.Second

// An instance keeps one process running. Its lock is never held while waiting for a process, so a
// kill gets through at once, whatever else is under way.
type instance struct {
	program Program
	number  int
	name    string
	print   func(line string)

	mu           sync.Mutex
	current      *process   // the one that serves, or last did
	running      []*process // also any that is draining or is about to take over
	restarts     backoff.BackOff
	shuttingDown bool
}

func newInstance(program Program, number int, printLine func(source, line string)) *instance {
	program.Port = portOf(program.Port, number)
	name := program.Name
	if program.Instances > 1 {
		name = fmt.Sprintf("%s/%d", name, number)
	}
	return &instance{
		program: program, number: number, name: name,
		print: func(line string) { printLine(name, line) },
		restarts: backoff.NewExponentialBackOff(backoff.WithInitialInterval(100*time.Millisecond), backoff.WithMultiplier(2),
			backoff.WithRandomizationFactor(0.2), backoff.WithMaxInterval(5*time.Second), backoff.WithMaxElapsedTime(0)),
	}
}

// spawn starts a process that is not yet the current one. The caller holds the lock.
func (in *instance) spawn() (*process, error) {
	if in.shuttingDown {
		return nil, errors.New("the system is shutting down")
	}
	p, err := startProcess(in.program, in.number, in.print)
	if err != nil {
		return nil, err
	}
	in.running = append(slices.DeleteFunc(in.running, func(p *process) bool { return !p.alive() }), p)
	return p, nil
}

// spawnCurrent starts a process that takes over at once. The caller holds the lock.
func (in *instance) spawnCurrent() (*process, error) {
	p, err := in.spawn()
	if err != nil {
		in.program.Port.release()
		return nil, err
	}
	in.promote(p)
	return p, nil
}

// promote makes p the process to keep running. The caller holds the lock.
func (in *instance) promote(p *process) {
	first := in.current == nil
	in.current = p
	go func() {
		_ = in.awaitUp(context.Background(), p) // This marks p as up, also if nobody waits for that.
		<-p.exited
		// If the very first process gives up, the configuration is at fault, and Boot says so.
		if !first || !p.gaveUp() {
			in.restart(p)
		}
	}()
}

// restart replaces a process that has exited, unless an operator wanted that or steps in.
func (in *instance) restart(dead *process) {
	in.mu.Lock()
	defer in.mu.Unlock()
	wanted := func() bool { return in.current == dead && !dead.endRequested.Load() && !in.shuttingDown }
	if !wanted() {
		return
	}
	in.program.Port.release()
	if time.Since(dead.started) > stableAfter {
		in.restarts.Reset()
	}
	for failure := dead.failure; ; {
		pause := in.restarts.NextBackOff()
		in.mu.Unlock()
		in.print(fmt.Sprintf("is down (%s); restarting in %s", failure, pause.Round(10*time.Millisecond)))
		time.Sleep(pause)
		in.mu.Lock()
		if !wanted() {
			return
		}
		_, err := in.spawnCurrent()
		if err == nil {
			return
		}
		failure = err.Error()
	}
}

// takeDown ends all processes of the instance, and waits until they are gone.
func (in *instance) takeDown(end func(*process)) {
	in.mu.Lock()
	ending := slices.Clone(in.running)
	in.program.Port.release()
	if in.current != nil {
		ending = append(ending, in.current) // It may be dead already, with a restart to call off.
	}
	for _, p := range ending {
		end(p)
	}
	in.mu.Unlock()
	for _, p := range ending {
		<-p.exited
	}
}

// beginShutdown forbids new processes, and thaws the rest so that they can help each other drain.
func (in *instance) beginShutdown() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.shuttingDown = true
	for _, p := range in.running {
		p.thaw()
	}
}

// serving returns the current process, or nil if the instance is down.
func (in *instance) serving() *process {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.current == nil || !in.current.alive() {
		return nil
	}
	return in.current
}
