package eventstore

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
)

const (
	queueLength = 1024
	maxBatch    = 512
)

var errClosed = errors.New("the log is closed")

// A request is a command or a read on its way to a partition's writer.
type request[S any] struct {
	Command
	fingerprint string
	trace       string
	decide      func(S) (any, []Payload, error) // of a command
	view        func(S) any                     // of a read

	stage   atomic.Int32
	replies chan reply
}

// The caller and the writer race to move a request on from waiting. If the caller wins, it knows
// for sure that nothing happened.
const (
	waiting = iota
	taken
	withdrawn
)

type reply struct {
	receipt
	value any // of a read
	err   error
}

// take reports whether the writer may work on the request.
func (req *request[S]) take() bool {
	return req.stage.CompareAndSwap(waiting, taken) || req.stage.Load() == taken
}

// ask hands a request to [writer.run]. It refuses at once if the queue is full.
func (w *writer[S]) ask(ctx context.Context, req *request[S]) reply {
	select {
	case w.queue <- req:
		return w.await(ctx, req)
	default:
		return reply{err: ErrBusy}
	}
}

func (w *writer[S]) await(ctx context.Context, req *request[S]) reply {
	var cause error
	select {
	case r := <-req.replies:
		return r
	case <-ctx.Done():
		cause = ctx.Err()
	case <-w.stopped:
		cause = errClosed
	}
	select {
	case r := <-req.replies:
		return r
	default:
	}
	if req.stage.CompareAndSwap(waiting, withdrawn) || req.decide == nil {
		return reply{err: fmt.Errorf("%w: %w", ErrUnavailable, cause)}
	}
	return reply{err: fmt.Errorf("%w: %v", ErrOutcomeUnknown, cause)} //nolint:errorlint // The cause must not match as a plain failure.
}

// gather adds what is waiting to batch, up to limit in all, and waits for nothing.
func gather[T any](batch []T, queue <-chan T, limit int) []T {
	for len(batch) < limit {
		select {
		case next, open := <-queue:
			if !open {
				return batch
			}
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}
