package kit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chirper/chirper/eventstore"
)

// catchUpTimeout is for asking the source, and again for the consumer to get there. An answer is reused as long.
const catchUpTimeout = 500 * time.Millisecond

// ErrSourceAway comes from [CatchUp] when a consumer has handled all that it has received, and its source
// can't be asked whether there is more. A process that has never reached the source doesn't get it, since
// it may have missed anything.
var ErrSourceAway = errors.New("its source is away")

// CatchUp is for a timer that must not fire on an old copy of another service's log. The function that it
// returns gives nil if the consumer has handled all that its source had just now, and no earlier than since.
// Otherwise its error wraps [eventstore.ErrNotYet], and perhaps [ErrSourceAway].
//
// Calls that come together share one question to the source, which takes a second at most.
func CatchUp(consumer *eventstore.Consumer) func(ctx context.Context, since time.Time) error {
	var asked, answered time.Time
	var answer error
	turn := make(chan struct{}, 1)
	return func(ctx context.Context, since time.Time) error {
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", eventstore.ErrNotYet, ctx.Err())
		}
		if asked.Before(since) || time.Since(answered) > catchUpTimeout {
			asked = Now()
			answer = catchUp(context.WithoutCancel(ctx), consumer)
			answered = time.Now()
		}
		return answer
	}
}

func catchUp(ctx context.Context, consumer *eventstore.Consumer) error {
	asking, cancel := context.WithTimeout(ctx, catchUpTimeout)
	defer cancel()
	_, err := consumer.Source().Heads(asking) // The consumer's own Heads also fails while events are only slow.
	waiting, cancel := context.WithTimeout(ctx, catchUpTimeout)
	defer cancel()
	if err == nil {
		var heads eventstore.Cursor
		if heads, err = consumer.Heads(waiting); err == nil {
			err = consumer.Await(waiting, heads.Offsets)
		}
	} else if consumer.HasReachedSource() && consumer.AwaitReceived(waiting) == nil {
		err = ErrSourceAway
	}
	if err != nil {
		return fmt.Errorf("%w: consumer %s: %w", eventstore.ErrNotYet, consumer.Name(), err)
	}
	return nil
}
