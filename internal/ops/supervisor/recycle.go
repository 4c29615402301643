package supervisor

import (
	"context"
	"fmt"
)

// recycle replaces the instance's process, with as little of a gap as its kind of port allows.
func (in *instance) recycle(ctx context.Context) error {
	switch in.program.Port.(type) {
	case FreePorts:
		return in.replaceSideBySide(ctx)
	case *SharedPort:
		return in.replaceOnSharedPort(ctx)
	default:
		in.takeDown((*process).drain)
		return in.start(ctx)
	}
}

// replaceSideBySide drains the original only once the replacement is up. If that fails, the original stays.
func (in *instance) replaceSideBySide(ctx context.Context) error {
	in.mu.Lock()
	replacement, err := in.spawn()
	in.mu.Unlock()
	if err != nil {
		return fmt.Errorf("recycle %s: %w", in.name, err)
	}
	if err := in.awaitUp(ctx, replacement); err != nil {
		replacement.drain()
		return err
	}

	in.mu.Lock()
	original := in.current
	in.promote(replacement)
	original.drain()
	in.mu.Unlock()
	<-original.exited
	return nil
}

// replaceOnSharedPort has the replacement accept on the socket while the original finishes its requests.
func (in *instance) replaceOnSharedPort(ctx context.Context) error {
	in.mu.Lock()
	original := in.current
	replacement, err := in.spawn()
	if err == nil {
		in.promote(replacement)
		original.drain()
	}
	in.mu.Unlock()
	if err != nil {
		return fmt.Errorf("recycle %s: %w", in.name, err)
	}

	<-original.exited // Until then, either of the two could respond to the readiness probe.
	return in.awaitUp(ctx, replacement)
}
