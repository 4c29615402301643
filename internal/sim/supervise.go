package sim

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/rest"
)

const readyTimeout = 90 * time.Second

// Do implements [chaos.Simulator], as package supervisor does for real processes. The target is an instance, a
// service, or "all".
func (w *world) Do(ctx context.Context, action supervisor.Action, target string) error {
	var all errgroup.Group
	if action == supervisor.Recycle {
		all.SetLimit(1)
	}
	for _, n := range w.nodes {
		if target == n.name || target == n.service || target == "all" {
			all.Go(func() error { return w.do(ctx, action, n) })
		}
	}
	return all.Wait()
}

func (w *world) do(ctx context.Context, action supervisor.Action, n *node) error {
	w.mu.Lock()
	p := n.serving
	w.mu.Unlock()
	if p != nil {
		p.say("was told to " + string(action))
	}
	switch {
	case action == supervisor.Start && p == nil:
		return w.spawn(n).awaitReady(ctx)
	case p == nil:
	case action == supervisor.Start:
		p.thaw()
		return p.awaitReady(ctx)
	case action == supervisor.Kill:
		p.kill()
	case action == supervisor.Stop:
		p.drain()
	case action == supervisor.Freeze:
		p.freeze()
	case action == supervisor.Recycle:
		defer p.drain()
		return w.spawn(n).awaitReady(ctx)
	}
	return nil
}

func (p *process) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	for {
		err := rest.Call(ctx, http.MethodGet, "http://"+operatorPrefix+p.listener.address+"/readyz", "", nil, new(struct{}))
		if err == nil {
			return nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-p.ended:
			return fmt.Errorf("%s ended before it was ready: %w", p.name, cmp.Or(p.err, err))
		case <-ctx.Done():
			return fmt.Errorf("%s does not get ready: %w", p.name, err)
		}
	}
}

func (w *world) killAll() { _ = w.Do(context.Background(), supervisor.Kill, "all") } // A kill never fails.

func (w *world) startAll(ctx context.Context) error { return w.Do(ctx, supervisor.Start, "all") }

// CrashAll implements [chaos.Simulator].
func (w *world) CrashAll(ctx context.Context) error {
	w.killAll()
	return w.startAll(ctx)
}

// switchOff kills everything, and has the people sleep. With nobody polling, days pass at no cost.
func (w *world) switchOff() (switchOn func(context.Context) (bool, error)) {
	w.people.freeze()
	w.killAll()
	return func(ctx context.Context) (bool, error) {
		w.people.thaw()
		return true, w.startAll(ctx)
	}
}
