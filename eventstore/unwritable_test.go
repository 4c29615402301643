package eventstore_test

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
)

var errFull = fmt.Errorf("%w: %w", eventstore.ErrUnavailable, eventstore.ErrUnwritable)

func TestAStoreThatRefusesWritesIsNotWaitedFor(t *testing.T) {
	for want, tries := range map[error][]error{
		eventstore.ErrUnwritable:     {errFull},
		eventstore.ErrOutcomeUnknown: {errInjected, errFull}, // The first try may yet land.
	} {
		synctest.Test(t, func(t *testing.T) {
			p := start(t, faultyStore{Store: memory.New(), append: func(real func() ([]byte, error)) ([]byte, error) {
				if len(tries) == 0 {
					return real()
				}
				err := tries[0]
				tries = tries[1:]
				return nil, err
			}}, newConfig(1))
			begun := time.Now()
			_, err := eventstore.Execute(t.Context(), p.counters, eventstore.Command{Key: "key"}, count("refused"))
			if !errors.Is(err, want) || errors.Is(err, eventstore.ErrUnavailable) == errors.Is(err, eventstore.ErrOutcomeUnknown) || time.Since(begun) > time.Second {
				t.Errorf("got %v after %s; want %q at once", err, time.Since(begun), want)
			}
			if total := p.count(t, "key", "accepted"); total != 1 {
				t.Errorf("the next command makes the total %d", total)
			}
		})
	}
}
