package sqlite

import (
	"context"
	"sync/atomic"
)

// sharedRuns does a job once at a time. All who ask for it during one run share the next.
type sharedRuns struct {
	turn      chan struct{} // is full during a run
	begun     atomic.Int64
	succeeded int64 // the number of the last run that did
}

// do returns nil once a run that began after the call has succeeded.
func (s *sharedRuns) do(ctx context.Context, job func() error) error {
	tooEarly := s.begun.Load()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.succeeded > tooEarly {
		return nil
	}
	number := s.begun.Add(1)
	err := job()
	if err == nil {
		s.succeeded = number
	}
	return err
}
