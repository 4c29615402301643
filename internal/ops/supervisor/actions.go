package supervisor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/problem"
)

// An Action is something that an operator does to an instance.
type Action string

// Each action returns when its effect is complete.
const (
	Kill    Action = "kill"    // SIGKILL, and stay down
	Stop    Action = "stop"    // drain, and stay down
	Start   Action = "start"   // start or thaw, and wait until up
	Recycle Action = "recycle" // replace, one instance at a time
	Freeze  Action = "freeze"  // SIGSTOP
	Thaw    Action = "thaw"    // SIGCONT
)

// ErrDown is the error of an action that needs a process when none of its instances has one.
var ErrDown = errors.New("is down")

// Do applies an action to NAME/N, or to all instances of NAME, and returns their state afterwards.
func (s *Supervisor) Do(ctx context.Context, action Action, target string) ([]Status, error) {
	named, err := s.find(target)
	if err != nil {
		return nil, err
	}
	chosen := named
	switch action {
	case Kill, Stop, Start:
	case Recycle, Freeze, Thaw:
		chosen = slices.DeleteFunc(slices.Clone(named), func(in *instance) bool { return in.serving() == nil })
		if len(chosen) == 0 {
			return nil, fmt.Errorf("%s %w: run \"chirper start %[1]s\"", target, ErrDown)
		}
	default:
		return nil, problem.New(problem.NotFound, "there is no action %q", action)
	}

	group, ctx := errgroup.WithContext(ctx)
	if action == Recycle {
		group.SetLimit(1)
	}
	for _, in := range chosen {
		group.Go(func() error { return in.do(ctx, action) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return statuses(named), nil
}

func (in *instance) do(ctx context.Context, action Action) error {
	if err := ctx.Err(); err != nil {
		return err // A recycle stops at the first instance that fails.
	}
	ctx, cancel := context.WithTimeout(ctx, in.program.ReadyTimeout)
	defer cancel()

	in.print("was told to " + string(action))
	p := in.serving()
	switch {
	case action == Kill:
		in.takeDown((*process).kill)
	case action == Stop:
		in.takeDown((*process).drain)
	case action == Start:
		return in.start(ctx)
	case p == nil: // It went down while it waited for its turn.
	case action == Recycle:
		return in.recycle(ctx)
	case action == Freeze:
		p.freeze()
	case action == Thaw:
		p.thaw()
	}
	return nil
}
