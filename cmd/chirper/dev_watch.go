package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/chirper/chirper/internal/ops/recompile"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

// startWatching is the first half of --watch. It comes before any build, so that no change is missed.
// Outside a checkout, there is only the source of the outside services to watch.
func (d *dev) startWatching(ctx context.Context) (err error) {
	if d.source, err = recompile.Chirper(ctx); err == nil {
		err = d.source.Watch(ctx)
	} else if len(d.outside) > 0 {
		err = nil
	}
	for _, s := range d.outside {
		err = errors.Join(err, s.source.Watch(ctx))
	}
	return err
}

// rebuildOnChange is the second half. It returns when ctx ends.
func (d *dev) rebuildOnChange(ctx context.Context) {
	var watching sync.WaitGroup
	defer watching.Wait()
	watch := func(label string, source *recompile.Program, redeploy func() error) {
		for source.AwaitChange(ctx) == nil {
			d.log.Print(label, "the source changed; rebuilding")
			switch err := redeploy(); {
			case ctx.Err() != nil:
			case err != nil:
				d.printLines(label, err.Error())
			default:
				d.log.Print(label, "the new build is serving")
			}
		}
	}
	for _, s := range d.outside {
		watching.Go(func() {
			watch(s.name, s.source, func() error { return d.redeploy(ctx, s.source, s.binary, func() {}, s.name) })
		})
	}
	if d.source != nil {
		binary := filepath.Join(d.data, "chirper")
		watch("dev", d.source, func() error {
			return d.redeploy(ctx, d.source, binary, func() { d.binary.Store(binary) }, slices.Concat(serviceNames, []string{"gateway"})...)
		})
	}
}

// redeploy builds a program, calls built, and recycles what runs that program.
func (d *dev) redeploy(ctx context.Context, source *recompile.Program, binary string, built func(), names ...string) error {
	if err := source.Build(ctx, binary); err != nil {
		return fmt.Errorf("%w\nthe build failed; the old processes go on serving", err)
	}
	built()
	for _, name := range names {
		if _, err := d.supervisor.Do(ctx, supervisor.Recycle, name); err != nil && !errors.Is(err, supervisor.ErrDown) {
			return fmt.Errorf("%w\nthe new build doesn't start; the old processes go on serving", err)
		}
	}
	return nil
}
