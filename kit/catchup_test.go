package kit_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit"
)

type moored struct{}

func (moored) EventType() string { return "Moored" }

// A distantLog may be away, and then doesn't say where it ends. Or its events may be held up on the way.
type distantLog struct {
	*eventtest.Log
	away, heldUp atomic.Bool
}

func (l *distantLog) Heads(ctx context.Context) (eventstore.Cursor, error) {
	if l.away.Load() {
		return eventstore.Cursor{}, eventstore.ErrUnavailable
	}
	return l.Log.Heads(ctx)
}

func (l *distantLog) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return l.Log.Follow(ctx, from, func(events []eventstore.Event) error {
		if l.heldUp.Load() {
			<-ctx.Done()
			return ctx.Err()
		}
		return receive(events)
	})
}

func TestCatchUpTellsALaggingConsumerFromASourceThatIsAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, stuck := &distantLog{Log: eventtest.NewLog(t, "boats")}, make(chan struct{})
		consumer := eventstore.NewProjection(memory.New(), "moorings", log)
		eventstore.On(consumer, func(context.Context, *eventstore.Batch, moored) error { <-stuck; return nil })
		if err := consumer.CreateTables(t.Context()); err != nil {
			t.Fatal(err)
		}
		log.away.Store(true)
		go consumer.Run(t.Context(), nil)
		catchUp := kit.CatchUp(consumer)
		want := func(when string, notYet, away bool) {
			time.Sleep(time.Minute)
			if err := catchUp(t.Context(), time.Now()); errors.Is(err, eventstore.ErrNotYet) != notYet || errors.Is(err, kit.ErrSourceAway) != away {
				t.Errorf("%s: %v", when, err)
			}
		}

		want("the source has never been reached", true, false)
		log.away.Store(false)
		want("it is there", false, false)
		log.away.Store(true)
		want("it is away", true, true)
		log.away.Store(false)

		log.Given("dinghy", moored{})
		want("the consumer lags", true, false)
		log.away.Store(true)
		want("it lags and the source is away", true, false)
		log.away.Store(false)
		close(stuck)
		want("it has caught up", false, false)

		log.heldUp.Store(true)
		log.Given("dinghy", moored{})
		want("the source answers, and its events don't come", true, false)
	})
}
