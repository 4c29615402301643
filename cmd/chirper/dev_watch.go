package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/chirper/chirper/internal/ops/supervisor"
)

// rebuildOnChange is --watch. It returns when ctx ends.
func (d *dev) rebuildOnChange(ctx context.Context) {
	for d.checkout.AwaitChange(ctx) == nil {
		d.say("the source changed; rebuilding")
		err := d.redeploy(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			for line := range strings.Lines(err.Error()) {
				d.say("%s", strings.TrimRight(line, "\n"))
			}
		default:
			d.say("the new build is serving")
		}
	}
}

func (d *dev) redeploy(ctx context.Context) error {
	binary := filepath.Join(d.data, "chirper")
	if err := d.checkout.Build(ctx, binary); err != nil {
		return fmt.Errorf("%w\nthe build failed; the old processes go on serving", err)
	}
	d.binary.Store(binary)
	for _, name := range everyServed() {
		if _, err := d.parts.Do(ctx, supervisor.Recycle, name); err != nil && !errors.Is(err, supervisor.ErrDown) {
			return fmt.Errorf("%w\nthe new build doesn't start; the other parts keep the old one", err)
		}
	}
	return nil
}
