// Package retry is the one policy for trying again: from 100 ms up to 5 s with 20% jitter, for ever.
package retry

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v4"
)

// Forever calls try until it returns nil or a [Final] error, or ctx ends. A try that lasts, such as
// a connection, calls progressed when it has done useful work, which makes the next wait short again.
// So does lasting for over a second: a stream that was only quiet has not been failing.
func Forever(ctx context.Context, try func(progressed func()) error) error {
	waits := backoff.NewExponentialBackOff(
		backoff.WithInitialInterval(100*time.Millisecond),
		backoff.WithMaxInterval(5*time.Second),
		backoff.WithRandomizationFactor(0.2),
		backoff.WithMaxElapsedTime(0), // The default gives up after 15 minutes, healthy ones included.
	)
	return backoff.Retry(func() error {
		begun := time.Now()
		err := try(waits.Reset)
		if time.Since(begun) > time.Second {
			waits.Reset()
		}
		return err
	}, backoff.WithContext(waits, ctx))
}

// Final marks an error that trying again would not fix.
func Final(err error) error { return backoff.Permanent(err) }

// Pause waits for d, and reports whether ctx outlived it.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
