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

// trackHeads polls where the log ends, so that no request has to. The index counts as behind only if it
// lacks an event that was there one poll ago, since even one that keeps up lags a busy log by a moment.
func (x *index) trackHeads(ctx context.Context) {
	for ctx.Err() == nil {
		heads, err := x.heads(ctx)
		if err != nil {
			kit.Sleep(ctx, headsInterval/4)
			continue
		}
		x.due.CompareAndSwap(nil, &heads)
		kit.Sleep(ctx, headsInterval)
		x.due.Store(&heads)
	}
}

func (x *index) heads(ctx context.Context) (eventstore.Cursor, error) {
	ctx, cancel := context.WithTimeout(ctx, headsTimeout)
	defer cancel()
	return x.source.Heads(ctx)
}

// behind is also true of an index that has not yet heard how long its log is.
func (x *index) behind(ctx context.Context) bool {
	at, err := x.stored(ctx)
	due := x.due.Load()
	return err != nil || due == nil || !reaches(at, *due)
}

func reaches(at, heads eventstore.Cursor) bool {
	return at.Covers(heads) && (at.Epoch == "" || at.Epoch == heads.Epoch)
}

// Status compares the stored offsets with the log's heads.
func (x *index) Status(ctx context.Context) eventstore.Status {
	at, fileErr := x.stored(ctx)
	heads, sourceErr := x.heads(ctx)
	s := eventstore.Status{Name: x.table, Log: x.source.Name(), Kind: "projection", State: "running", Offsets: at.Offsets, Heads: heads.Offsets}
	if err := errors.Join(fileErr, sourceErr); err != nil {
		s.State, s.Error = "waiting", err.Error()
		return s
	}
	for partition, head := range heads.Offsets {
		s.Lag += max(0, head-at.Offsets[partition])
	}
	if reaches(at, heads) {
		return s
	}
	s.State = "catching-up"
	if failure := x.failure.Load(); failure != nil {
		s.State, s.Error = "failing", (*failure).Error()
	}
	return s
}
