package kit

import (
	"context"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/retry"
)

// Retry calls try until it returns nil or a [Final] error, or ctx ends. The waits between tries grow
// from 100 ms to 5 s. They become short again when a try calls progressed, or lasts for over a second.
func Retry(ctx context.Context, try func(progressed func()) error) error {
	return retry.Forever(ctx, try)
}

// Final marks an error that trying again would not fix, so that [Retry] returns it.
func Final(err error) error { return retry.Final(err) }

// Sleep waits for d and returns true, or returns false as soon as ctx ends.
func Sleep(ctx context.Context, d time.Duration) bool { return retry.Pause(ctx, d) }

// A Signal tells any number of goroutines that something changed. It is a condition variable that works
// in a select. Its zero value is ready for use.
type Signal struct{ signal broadcast.Signal }

// Next returns a channel that the next Notify closes. Call it before looking at what may change.
func (s *Signal) Next() <-chan struct{} { return s.signal.Next() }

// Notify wakes all who wait.
func (s *Signal) Notify() { s.signal.Notify() }
