package eventstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/retry"
)

const (
	maxCommitBytes  = 256 << 10
	proposalTimeout = 2 * time.Second
)

// A writer turns a partition's queue into commits, one at a time. It needs no lock and no lease:
// winning the slot after head proves that its decisions were made on the current state.
type writer[S any] struct {
	*cache[S]
	queue   chan *request[S]
	stopped chan struct{}
}

func newWriter[S any](es *Entities[S], ix *index) *writer[S] {
	return &writer[S]{cache: newCache(es, ix), queue: make(chan *request[S], queueLength), stopped: make(chan struct{})}
}

func (w *writer[S]) run(life context.Context) {
	defer close(w.stopped)
	var batch []*request[S]
	for life.Err() == nil {
		if len(batch) == 0 {
			select {
			case req := <-w.queue:
				batch = append(batch, req)
			case <-life.Done():
				return
			}
		}
		batch = w.round(gather(batch, w.queue, maxBatch))
	}
}

// round tries to commit a batch, and returns the requests that need another round. It runs on its
// own context, because a commit belongs to many callers and must outlast each of them.
func (w *writer[S]) round(batch []*request[S]) (again []*request[S]) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()

	head := w.head()
	entities, err := w.load(ctx, head, batch)
	if err != nil {
		fail(batch, err)
		return nil
	}

	d := draft[S]{commit: commit{ID: uuid.NewString(), slot: head.Slot + 1}, offset: head.Offset}
	for len(batch) > 0 && d.size < maxCommitBytes {
		if req := batch[0]; req.take() {
			d.requests = append(d.requests, req)
			d.replies = append(d.replies, w.decide(&d, entities[req.Key], req))
		}
		batch = batch[1:]
	}

	won, err := w.confirm(ctx, &d.commit)
	if err != nil {
		w.forget(d.Records)
		fail(d.requests, err)
		return batch
	}
	if !won {
		w.forget(d.Records)
		return append(d.requests, batch...)
	}
	for i, req := range d.requests {
		req.replies <- d.replies[i]
	}
	if len(d.Records) > 0 {
		w.at = d.slot
		w.snapshot(ctx, entities)
	}
	return batch
}

// A draft is a commit in the making, with the replies that are held back until it has won.
type draft[S any] struct {
	commit
	offset   int64
	requests []*request[S]
	replies  []reply
}

// decide applies a command's events at once, so that the next command of the batch sees them.
func (w *writer[S]) decide(d *draft[S], e *loaded[S], req *request[S]) reply {
	if e.err != nil {
		return reply{err: e.err}
	}
	if req.view != nil {
		return reply{value: req.view(e.State)}
	}
	if first, repeated := e.receipts[req.ID]; repeated {
		if first.Fingerprint != req.fingerprint {
			return reply{err: ErrIDReused}
		}
		return reply{receipt: first}
	}
	rec, err := w.record(e, req, d.offset)
	if err == nil {
		err = w.apply(e, rec)
	}
	if err != nil {
		return reply{err: err}
	}
	d.Records, d.offset, d.size = append(d.Records, rec), rec.Offset, d.size+rec.size()
	return reply{receipt: rec.receipt}
}

// record runs a decision. A rejection or an answer with no events is recorded too: otherwise the
// late retry of an "already liked" would be decided afresh, and undo an unlike.
func (w *writer[S]) record(e *loaded[S], req *request[S], offset int64) (record, error) {
	rec := record{Key: req.Key, Seq: e.Seq + 1, ID: req.ID}
	rec.receipt = receipt{Fingerprint: req.fingerprint, Offset: offset, Time: time.Now().UTC()}
	answer, payloads, err := req.decide(e.State)
	if errors.As(err, &rec.Rejection) {
		return rec, nil
	}
	if err != nil {
		return rec, err
	}
	for _, payload := range payloads {
		event, err := w.entities.encode(payload)
		if err != nil {
			return rec, err
		}
		if _, private := payload.(Private); !private {
			rec.Offset++
			event.Offset = rec.Offset
		}
		rec.Events, rec.Trace = append(rec.Events, event), req.trace
	}
	rec.Answer, err = json.Marshal(answer)
	return rec, err
}

// confirm reports whether the commit's slot was still free, and fills it if there is anything to record.
func (w *writer[S]) confirm(ctx context.Context, c *commit) (won bool, err error) {
	if len(c.Records) == 0 {
		err := w.refresh(ctx)
		return w.head().Slot < c.slot, err
	}
	holder, err := propose(ctx, w.store, w.slot(c.slot), c)
	if err != nil {
		return false, fmt.Errorf("%w: %v", ErrOutcomeUnknown, err) //nolint:errorlint // The cause must not match as a plain failure.
	}
	w.advance(holder)
	if holder.ID == c.ID {
		return true, nil
	}
	_ = w.refresh(ctx) // If this fails, the next round loses again and learns one more commit.
	return false, nil
}

// propose returns the commit that holds the slot. After an error the commit may have landed, or be
// about to, so the only safe step is to propose the same bytes again and see whose id is there.
func propose(ctx context.Context, store Store, slot Slot, c *commit) (holder *commit, err error) {
	data := mustJSON(c)
	err = retry.Forever(ctx, func(func()) error {
		try, cancel := context.WithTimeout(ctx, proposalTimeout)
		defer cancel()
		held, err := store.Append(try, slot, data)
		switch {
		case err != nil:
			return err
		case string(held) == string(data):
			holder = &commit{ID: c.ID, Records: c.Records, slot: c.slot, size: len(data)}
			return nil
		}
		holder, err = decodeCommit(c.slot, held)
		return retry.Final(err)
	})
	return holder, err
}

func fail[S any](batch []*request[S], err error) {
	for _, req := range batch {
		if req.decide == nil && errors.Is(err, ErrOutcomeUnknown) {
			req.replies <- reply{err: fmt.Errorf("%w: the store did not answer", ErrUnavailable)}
		} else {
			req.replies <- reply{err: err}
		}
	}
}
