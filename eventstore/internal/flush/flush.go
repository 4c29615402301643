// Package flush writes the rows of all projections of one store together, and then their offsets.
package flush

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/retry"
)

const (
	// More rows than this, as in a rebuild, are written by themselves. They would only delay the others.
	maxShared = 128

	// offsetPause is the least time between two writes of offsets. It costs a few repeated events after a crash.
	offsetPause = 200 * time.Millisecond
)

// A Flusher writes rows of type R, one flush at a time. Each takes all that became ready during the one before.
type Flusher[R any] struct {
	put     func(context.Context, []R) error
	batches chan batch[R]
	due     chan struct{}

	mu      sync.Mutex
	offsets map[any]*R // those that are yet to be stored
}

type batch[R any] struct {
	rows []R
	done chan error
}

// New returns a flusher that is yet to be run.
func New[R any](put func(context.Context, []R) error) *Flusher[R] {
	return &Flusher[R]{put: put, batches: make(chan batch[R], 64), due: make(chan struct{}, 1), offsets: map[any]*R{}}
}

// Write returns when the rows can be read. The flusher must be running.
func (f *Flusher[R]) Write(ctx context.Context, rows []R) error {
	if len(rows) == 0 {
		return nil
	}
	if done := make(chan error, 1); len(rows) <= maxShared {
		if f.batches <- (batch[R]{rows, done}); <-done == nil {
			return nil
		}
	}
	return f.put(ctx, rows) // If a flush fails, the fault may lie with another projection's rows.
}

// Run flushes until ctx ends.
func (f *Flusher[R]) Run(ctx context.Context) {
	go f.keepOffsets(ctx)
	for {
		select {
		case first := <-f.batches:
			rows, ready := first.rows, []batch[R]{first}
			for range len(f.batches) {
				next := <-f.batches
				rows, ready = append(rows, next.rows...), append(ready, next)
			}
			err := f.putInTime(rows)
			for _, b := range ready {
				b.done <- err
			}
		case <-ctx.Done():
			return
		}
	}
}

// Advance has an offset stored soon, in place of any earlier one with the same key. Call it only when
// its rows have been written, and an offset never gets ahead of its rows.
func (f *Flusher[R]) Advance(key any, offset R) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.offsets[key] = &offset
	select {
	case f.due <- struct{}{}:
	default:
	}
}

func (f *Flusher[R]) keepOffsets(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-f.due:
			_ = retry.Forever(ctx, func(func()) error { return f.StoreOffsets() })
			retry.Pause(ctx, offsetPause)
		case <-ctx.Done():
		}
	}
}

// StoreOffsets stores the offsets that are waiting, at once.
func (f *Flusher[R]) StoreOffsets() error {
	f.mu.Lock()
	waiting := maps.Clone(f.offsets)
	f.mu.Unlock()
	var rows []R
	for _, row := range waiting {
		rows = append(rows, *row)
	}
	if err := f.putInTime(rows); err != nil {
		slog.Debug("could not store offsets", "error", err)
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.offsets, func(key any, row *R) bool { return waiting[key] == row })
	return nil
}

func (f *Flusher[R]) putInTime(rows []R) error {
	ctx, cancel := context.WithTimeout(context.Background(), storage.Timeout)
	defer cancel()
	return f.put(ctx, rows)
}
