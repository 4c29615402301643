package erasure

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/machine"
	"github.com/chirper/chirper/internal/retry"
)

const (
	// A scrub may read the whole store, so it is followed by a rest this many times as long.
	restFactor = 20

	// The versions of these two rows are the time of the last request, and of the last that was met.
	scrubKey, wanted, done = "scrub", "wanted", "done"
)

var offsetsTable = storage.TableID{Name: storage.OffsetsTable}

// A Scrubber scrubs a store in the background, once for all requests that have piled up.
type Scrubber struct {
	store     storage.ErasingStore
	requested chan struct{}
}

// NewScrubber returns a scrubber that is yet to be run.
func NewScrubber(store storage.ErasingStore) *Scrubber {
	return &Scrubber{store, make(chan struct{}, 1)}
}

// Request has the store scrubbed soon. The request is stored, so it outlasts a crash.
func (s *Scrubber) Request(ctx context.Context) error {
	err := s.note(ctx, wanted, machine.Now().UnixMicro())
	select {
	case s.requested <- struct{}{}:
	default:
	}
	return err
}

// Run meets requests until ctx ends, first any that an earlier process left.
func (s *Scrubber) Run(ctx context.Context) {
	for requested := false; retry.Pause(ctx, pause); requested = true {
		var took time.Duration
		_ = retry.Forever(ctx, func(func()) error {
			begun := machine.Now()
			err := s.scrub(ctx, requested)
			if took = time.Since(begun); err == nil || errors.Is(err, errors.ErrUnsupported) {
				return nil
			}
			slog.Debug("could not scrub the store", "error", err)
			return err
		})
		retry.Pause(ctx, restFactor*took)
		select {
		case <-s.requested:
		case <-ctx.Done():
		}
	}
}

func (s *Scrubber) scrub(ctx context.Context, requested bool) error {
	rows, err := s.store.Get(ctx, offsetsTable, []string{scrubKey}, []string{wanted, done})
	times := map[string]int64{}
	for _, row := range rows {
		times[row.Sort] = row.Version
	}
	if err != nil || !requested && times[wanted] <= times[done] {
		return err
	}
	if err := s.store.Scrub(ctx); err != nil {
		return err
	}
	return s.note(ctx, done, max(times[wanted], 1))
}

func (s *Scrubber) note(ctx context.Context, what string, when int64) error {
	return s.store.Put(ctx, offsetsTable, []storage.Row{{Key: scrubKey, Sort: what, Value: []byte("true"), Version: when}})
}
