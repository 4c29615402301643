package aggregate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/panics"
	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/machine"
)

const (
	maxCommitBytes = 256 << 10

	// A record above this size gets a commit of its own, so that it fails alone if the store can't take it.
	largeRecord = 32 << 10

	nonceLength = 12 // The end of a UUID is 48 random bits.
)

// A Writer turns a partition's commands into commits, one commit at a time. It needs no lock and no
// lease: winning the slot after the head proves that its decisions were made on the current state.
type Writer[S any] struct {
	*Queue[S]
	cache *cache[S]
}

// NewWriter returns a writer that is yet to be run.
func NewWriter[S any](p *journal.Partition, rules Rules[S]) *Writer[S] {
	return &Writer[S]{newQueue[S](), newCache(p, rules, newSnapshots())}
}

// Run takes commands until life ends.
func (w *Writer[S]) Run(life context.Context) {
	defer w.cache.snapshots.close()
	w.run(life, w.commit)
}

// A proposal is a commit in the making, with the replies that are held back until it has won its slot.
type proposal[S any] struct {
	journal.Commit
	offset   int64
	bytes    int
	large    bool
	requests []*Request[S]
	replies  []Reply
}

// commit decides as many commands as fit in one commit, and returns those that need another try.
func (w *Writer[S]) commit(ctx context.Context, batch []*Request[S]) (again []*Request[S]) {
	head := w.cache.Head()
	entities, err := w.cache.load(ctx, head, batch)
	if err != nil {
		fail(batch, err)
		return nil
	}

	p := &proposal[S]{Commit: journal.Commit{ID: uuid.NewString(), Slot: head.Slot + 1}, offset: head.Offset}
	for ; len(batch) > 0 && p.bytes < maxCommitBytes && !p.large; batch = batch[1:] {
		if req := batch[0]; entities[req.Key].loading() {
			again = postpone(again, req)
		} else if req.take() && !w.add(p, entities[req.Key], req) {
			break
		}
	}
	again = append(again, batch...)

	won, err := w.propose(ctx, p, len(again) > 0)
	if !won {
		w.cache.forget(p.Records...) // Their events are applied, and not in the log.
	}
	switch {
	case err != nil:
		fail(p.requests, err)
	case !won:
		return slices.Concat(p.requests, again)
	default:
		for i, req := range p.requests {
			req.replies <- p.replies[i]
		}
		if len(p.Records) > 0 {
			w.cache.at = p.Slot
		}
		w.cache.snapshot(entities)
	}
	return again
}

// add decides a command and applies its events at once, so that the next command sees them. It reports
// false if the command must wait for a commit of its own.
func (w *Writer[S]) add(p *proposal[S], e *entity[S], req *Request[S]) bool {
	rec, repeated, err := e.decide(req, p.offset)
	if err == nil && !repeated {
		large := rec.Size() > largeRecord
		if large && len(p.requests) > 0 {
			return false
		}
		if rec.Offset > p.offset {
			rec.Nonce = p.ID[len(p.ID)-nonceLength:]
		}
		if err = w.cache.apply(e, rec); err == nil {
			p.Records, p.offset, p.bytes, p.large = append(p.Records, rec), rec.Offset, p.bytes+rec.Size(), large
		}
	}
	if errors.Is(err, panics.Err) && e.err == nil {
		*e = entity[S]{} // The state may be half changed, so it is loaded again.
		w.cache.lru.Remove(req.Key)
	}
	p.requests, p.replies = append(p.requests, req), append(p.replies, Reply{Outcome: rec.Outcome, Err: err})
	return true
}

// decide returns a command's record. A rejection or an answer with no events is recorded too: otherwise
// the late retry of an "already liked" would be decided afresh, and undo an unlike.
func (e *entity[S]) decide(req *Request[S], offset int64) (rec journal.Record, repeated bool, err error) {
	if e.err != nil {
		return rec, false, e.err
	}
	if rec.Outcome, repeated = e.outcomeOf(req); repeated && rec.Fingerprint != req.Fingerprint {
		return rec, true, storage.ErrIDReused
	} else if repeated {
		return rec, true, nil
	}
	if err = panics.Catch(func() (err error) { rec, err = req.Decide(e.State); return err }); err != nil {
		return rec, false, err
	}
	for i, event := range rec.Events {
		if rec.Trace = req.Trace; event.Offset != 0 {
			offset++
			rec.Events[i].Offset = offset
		}
	}
	rec.Key, rec.Seq, rec.ID = req.Key, e.Seq+1, req.ID
	rec.Fingerprint, rec.Offset, rec.Time = req.Fingerprint, offset, machine.Now().UTC()
	if rec.Size() > storage.MaxValue {
		err = fmt.Errorf("the command's events and answer are %w: the limit is %d MiB", storage.ErrTooLarge, storage.MaxValue>>20)
	}
	return rec, false, err
}

// propose reports whether the commit's slot was still free, and fills it if there is anything to record.
func (w *Writer[S]) propose(ctx context.Context, p *proposal[S], othersWait bool) (won bool, err error) {
	if len(p.Records) == 0 {
		err := w.cache.Refresh(ctx)
		return w.cache.Head().Slot < p.Slot, err
	}
	// The store may never take a large commit, so that is not tried again while other commands wait.
	holder, err := w.cache.Propose(ctx, &p.Commit, func() bool { return p.large && (othersWait || len(w.requests) > 0) })
	if err != nil {
		return false, err
	}
	w.cache.Advance(holder)
	if holder.ID != p.ID {
		_ = w.cache.Refresh(ctx) // If this fails, the next try loses again and learns one more commit.
	}
	return holder.ID == p.ID, nil
}
