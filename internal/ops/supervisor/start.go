package supervisor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

const probeTimeout = 5 * time.Second

// An ExitError is a process that ended before it was ready.
type ExitError struct {
	Instance string
	Cause    string // the process's own explanation, or else its exit status
	GaveUp   bool   // it exited by itself, as opposed to being killed or stopped
}

func (e *ExitError) Error() string { return e.Instance + " did not start: " + e.Cause }

// Permanent marks an error of Ready that waiting would not fix. It leaves nil as it is.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanent{err}
}

type permanent struct{ error }

// Boot starts programs for the first time and waits, for as long as it takes, until they are up. It
// fails if one gives up. One that is killed meanwhile is just an early fault.
func (s *Supervisor) Boot(ctx context.Context, names ...string) error {
	var instances []*instance
	for _, name := range names {
		found, err := s.find(name)
		if err != nil {
			return err
		}
		instances = append(instances, found...)
	}
	booting, ctx := errgroup.WithContext(ctx)
	for _, in := range instances {
		booting.Go(func() error {
			err := in.start(ctx)
			if exit, ok := errors.AsType[*ExitError](err); ok && !exit.GaveUp {
				return nil
			}
			return err
		})
	}
	return booting.Wait()
}

// start brings the instance up from any state.
func (in *instance) start(ctx context.Context) error {
	if p := in.serving(); p != nil && p.endRequested.Load() {
		if err := p.await(ctx); err != nil {
			return err
		}
	}
	p, err := in.ensureRunning()
	if err != nil {
		return fmt.Errorf("start %s: %w", in.name, err)
	}
	return in.awaitUp(ctx, p)
}

// ensureRunning returns a current process that runs: the one there is, thawed, or a new one.
func (in *instance) ensureRunning() (*process, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.current != nil && in.current.alive() {
		in.current.thaw()
		return in.current, nil
	}
	return in.spawnCurrent()
}

// awaitUp asks p until it is ready, exits, or ctx ends.
func (in *instance) awaitUp(ctx context.Context, p *process) error {
	reason := errors.New("it gave no response")
	for {
		err := in.probe(ctx, p)
		if err == nil {
			return nil
		}
		if errors.As(err, new(permanent)) {
			return fmt.Errorf("%s did not start: %w", in.name, err)
		}
		if ctx.Err() == nil {
			reason = err
		}
		select {
		case <-p.exited:
			return &ExitError{Instance: in.name, Cause: p.failure, GaveUp: p.gaveUp()}
		case <-ctx.Done():
			return fmt.Errorf("%s is not up yet: %w", in.name, reason)
		// Probe often at first, when it is likely to become ready, and then about twice a second.
		case <-time.After(min(10*time.Millisecond+time.Since(p.started)/30, 500*time.Millisecond)):
		}
	}
}

func (in *instance) probe(ctx context.Context, p *process) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	// A shared socket stays open when its process dies, and would leave the probe hanging.
	go func() {
		_ = p.await(ctx)
		cancel()
	}()
	if err := in.program.Ready(ctx, p.addr); err != nil {
		return err
	}
	if !p.up.Swap(true) {
		in.print(fmt.Sprintf("is up, with pid %d", p.cmd.Process.Pid))
	}
	return nil
}
