package eventstore

import (
	"context"
	"errors"
	"maps"

	"github.com/chirper/chirper/internal/retry"
)

// A Source is a log to read: a [*Log] of this process, or a [*Remote] one.
type Source interface {
	// Name returns the log's name.
	Name() string

	// Heads returns the end of the log, with an offset for every partition.
	Heads(ctx context.Context) (Cursor, error)

	// Follow delivers the events after a cursor, then new ones as they come, in order within each
	// partition and never two calls at once. It returns when ctx ends, receive fails or the source
	// does. A cursor that is no place in this log is refused with an error of [LostHistory].
	Follow(ctx context.Context, from Cursor, receive func([]Event) error) error
}

// A Projection is a read model that an operator can list and verify: a [*Consumer], or one that keeps its
// place in a log in a way of its own, such as an index that each instance has a copy of.
type Projection interface {
	Name() string
	Source() Source
	Status(context.Context) Status
	Verify(context.Context) Verdict
}

// Subscribe is Follow that outlasts its source: while that is [ErrUnavailable] it tries again, and
// then goes on after the last event delivered.
func Subscribe(ctx context.Context, source Source, from Cursor, receive func([]Event) error) error {
	return retry.Forever(ctx, func(progressed func()) error {
		var refused error
		err := source.Follow(ctx, from, func(events []Event) error {
			if refused = receive(events); refused == nil {
				from.Advance(events)
				progressed()
			}
			return refused
		})
		if refused == nil && errors.Is(err, ErrUnavailable) {
			return err
		}
		return retry.Final(err)
	})
}

var errArrived = errors.New("the reader has come as far as it wanted")

// FollowTo is Follow with an end: it returns nil once it has delivered every event up to some offsets, such as
// the source's heads. Later events may be among those that it delivers.
func FollowTo(ctx context.Context, source Source, from Cursor, to Offsets, receive func([]Event) error) error {
	reached := Offsets{}
	if maps.Copy(reached, from.Offsets); reached.lag(to) == 0 {
		return nil
	}
	err := source.Follow(ctx, from, func(events []Event) error {
		for _, e := range events {
			reached[e.Partition] = max(reached[e.Partition], e.Offset)
		}
		if err := receive(events); err != nil || reached.lag(to) > 0 {
			return err
		}
		return errArrived
	})
	if errors.Is(err, errArrived) {
		return nil
	}
	return err
}
