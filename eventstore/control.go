package eventstore

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore/internal/control"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// ErrNothingToSkip means that this process knows of no event on which the consumer fails.
var ErrNothingToSkip = errors.New("no event is failing")

type (
	controlState   = control.State[Failure]
	controlCommand = control.Command[Failure]
)

// Pause stops the consumer until [Consumer.Resume]. Like every control command it is stored, and other
// processes follow it within a second, or at once if they are given it too.
func (c *Consumer) Pause(ctx context.Context) error {
	return c.control.Append(ctx, func(s controlState) (controlCommand, bool) { return controlCommand{Kind: "pause"}, !s.Paused })
}

// Resume undoes [Consumer.Pause].
func (c *Consumer) Resume(ctx context.Context) error {
	return c.control.Append(ctx, func(s controlState) (controlCommand, bool) { return controlCommand{Kind: "resume"}, s.Paused })
}

// Skip passes over the events on which handlers are failing in this process, and records that. A
// rebuild tries them again.
func (c *Consumer) Skip(ctx context.Context) error {
	now, err := c.progress(ctx)
	if err != nil {
		return err
	} else if len(now.failing) == 0 {
		return ErrNothingToSkip
	}
	for i := range now.failing {
		now.failing[i].Time = time.Now().UTC()
	}
	return c.control.Append(ctx, func(s controlState) (controlCommand, bool) {
		needed := slices.ContainsFunc(now.failing, func(f Failure) bool { return !skips(s, f.Generation, f.ID) })
		return controlCommand{Kind: "skip", Skip: now.failing}, needed
	})
}

func skips(s controlState, generation int, eventID string) bool {
	return slices.ContainsFunc(s.Skipped, func(f Failure) bool { return f.Generation == generation && f.ID == eventID })
}

// pollControl looks more often during a rebuild, because nobody writes the old generation once that has ended.
func (c *Consumer) pollControl(ctx context.Context) {
	for ctx.Err() == nil {
		changed, wait := c.control.Changed.Next(), pollInterval
		try, cancel := context.WithTimeout(ctx, storage.Timeout)
		if state, _ := c.refresh(try); state.Rebuilding() { // If the store is away, the workers report it.
			wait /= 10
		}
		cancel()
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}
