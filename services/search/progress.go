package search

import (
	"context"
	"errors"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

const (
	headsInterval = 2 * time.Second
	headsTimeout  = 5 * time.Second
)

func (x *index) Name() string              { return x.table }
func (x *index) Source() eventstore.Source { return x.source }

// Await waits until the index holds every event up to the wanted offsets.
func (x *index) Await(ctx context.Context, wanted eventstore.Offsets) error {
	for len(wanted) > 0 {
		moved := x.moved.Next()
		if at, err := x.stored(ctx); err != nil || at.Covers(eventstore.Cursor{Offsets: wanted}) {
			return err
		}
		select {
		case <-moved:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Heads returns where the log ends now, having made sure that the index is of that history.
func (x *index) Heads(ctx context.Context) (eventstore.Cursor, error) {
	if err := x.checkHistory(ctx); err != nil {
		return eventstore.Cursor{}, err
	}
	return x.heads(ctx)
}

// trackHeads polls where the log ends, so that no request has to. The index counts as behind only if it
// lacks an event that was there one poll ago, since even one that keeps up lags a busy log by a moment.
func (x *index) trackHeads(ctx context.Context) {
	for ctx.Err() == nil {
		err := x.checkHistory(ctx) // A log that has been out of reach may have been restored.
		for err == nil && ctx.Err() == nil {
			err = x.pollHeads(ctx)
		}
		kit.Sleep(ctx, headsInterval/4)
	}
}

func (x *index) pollHeads(ctx context.Context) error {
	due := x.due.Load()
	heads, err := x.heads(ctx)
	if err == nil {
		x.due.CompareAndSwap(nil, &heads)
		kit.Sleep(ctx, headsInterval)
		x.due.CompareAndSwap(due, &heads) // If the index has started again meanwhile, these may be of the lost history.
	}
	return err
}

func (x *index) heads(ctx context.Context) (eventstore.Cursor, error) {
	ctx, cancel := context.WithTimeout(ctx, headsTimeout)
	defer cancel()
	return x.source.Heads(ctx)
}

// behind is also true of an index that has not yet compared itself with its log.
func (x *index) behind(ctx context.Context) bool {
	due := x.due.Load() // First, or offsets of a lost history might be held against the heads of the new one.
	at, err := x.stored(ctx)
	return err != nil || due == nil || !reaches(at, *due) || x.failureAt(at).lost
}

// failureAt is zero unless the generation that the file has now has failed.
func (x *index) failureAt(at place) failure {
	if f := x.failure.Load(); f != nil && f.generation == at.Generation {
		return *f
	}
	return failure{}
}

func reaches(at place, heads eventstore.Cursor) bool {
	return at.Covers(heads) && (at.Epoch == "" || at.Epoch == heads.Epoch)
}

// Status compares the stored offsets with the log's heads.
func (x *index) Status(ctx context.Context) eventstore.Status {
	at, fileErr := x.stored(ctx)
	heads, sourceErr := x.heads(ctx)
	s := eventstore.Status{
		Name: x.table, Log: x.source.Name(), Kind: "projection", State: "running", Offsets: at.Offsets, Heads: heads.Offsets,
		Generation: at.Generation, Restarted: at.Restarted, Verifying: x.verifying.Load(),
	}
	if err := errors.Join(fileErr, sourceErr); err != nil {
		s.State, s.Error = "waiting", err.Error()
		return s
	}
	for partition, head := range heads.Offsets {
		s.Lag += max(0, head-at.Offsets[partition])
	}
	failed := x.failureAt(at)
	if reaches(at, heads) && !failed.lost {
		return s
	}
	s.State = "catching-up"
	if !at.Covers(eventstore.Cursor{Offsets: at.Goal}) {
		s.State, s.Rebuild = "rebuilding", &eventstore.Rebuild{Generation: at.Generation, Lag: s.Lag}
	}
	if failed.error != nil {
		s.State, s.Error = "failing", failed.Error()
	}
	return s
}
