// Package aggregate runs the entities of one partition: it loads them, gives them their commands one
// after another, and commits what they decide.
package aggregate

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

const (
	queueLength = 1024
	maxBatch    = 512
)

var errClosed = errors.New("the log is closed")

// A Request is a command or a read on its way to an entity whose state is an S.
type Request[S any] struct {
	Key string

	// A command has these. Decide returns a record with its events, and its answer or rejection. An event
	// that is to get an offset has one other than 0.
	ID, Alias, Fingerprint, Trace string
	Decide                        func(S) (journal.Record, error)

	View func(S) any // of a read

	stage   atomic.Int32
	replies chan Reply
}

// The caller and the queue's goroutine race to move a request on from waiting. If the caller wins, it
// knows for sure that nothing happened.
const (
	waiting = iota
	taken
	withdrawn
)

// A Reply is the result of a request.
type Reply struct {
	journal.Outcome
	Value any // of a read
	Err   error
}

// take reports whether the request may be worked on.
func (req *Request[S]) take() bool {
	return req.stage.CompareAndSwap(waiting, taken) || req.stage.Load() == taken
}

// A Queue hands requests to one goroutine, in batches of all that have piled up.
type Queue[S any] struct {
	requests chan *Request[S]
	stopped  chan struct{}
}

func newQueue[S any]() *Queue[S] {
	return &Queue[S]{requests: make(chan *Request[S], queueLength), stopped: make(chan struct{})}
}

// Ask queues a request and waits for its reply. It refuses at once if the queue is full.
func (q *Queue[S]) Ask(ctx context.Context, req *Request[S]) Reply {
	req.replies = make(chan Reply, 1)
	select {
	case q.requests <- req:
		return q.Await(ctx, req)
	default:
		return Reply{Err: storage.ErrBusy}
	}
}

// Tell waits for room in the queue, and not for the reply.
func (q *Queue[S]) Tell(ctx context.Context, req *Request[S]) error {
	req.replies = make(chan Reply, 1)
	select {
	case q.requests <- req:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Await waits for the reply to a request that is queued.
func (q *Queue[S]) Await(ctx context.Context, req *Request[S]) Reply {
	var cause error
	select {
	case r := <-req.replies:
		return r
	case <-ctx.Done():
		cause = ctx.Err()
	case <-q.stopped:
		cause = errClosed
	}
	select {
	case r := <-req.replies:
		return r
	default:
	}
	if req.stage.CompareAndSwap(waiting, withdrawn) || req.Decide == nil {
		return Reply{Err: fmt.Errorf("%w: %w", storage.ErrUnavailable, cause)}
	}
	return Reply{Err: storage.OutcomeUnknown(cause)}
}

// run calls process with each batch until life ends. What process returns goes first into the next batch.
// It gets a context of its own, because a batch belongs to many callers and must outlast each of them.
func (q *Queue[S]) run(life context.Context, process func(context.Context, []*Request[S]) (again []*Request[S])) {
	defer close(q.stopped)
	var batch []*Request[S]
	for life.Err() == nil {
		if len(batch) == 0 {
			select {
			case req := <-q.requests:
				batch = append(batch, req)
			case <-life.Done():
				return
			}
		}
		for len(batch) < maxBatch && len(q.requests) > 0 {
			batch = append(batch, <-q.requests)
		}
		ctx, cancel := context.WithTimeout(context.Background(), storage.Timeout)
		batch = process(ctx, batch)
		cancel()
	}
}

// postpone adds a request to those whose entities are still loading. They get half of the next batch
// at most, so that they can't crowd out the other entities.
func postpone[S any](postponed []*Request[S], req *Request[S]) []*Request[S] {
	switch {
	case req.stage.Load() == withdrawn:
	case len(postponed) >= maxBatch/2:
		req.replies <- Reply{Err: storage.ErrBusy}
	default:
		return append(postponed, req)
	}
	return postponed
}

func fail[S any](batch []*Request[S], err error) {
	for _, req := range batch {
		req.replies <- Reply{Err: err}
	}
}
