package load_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/internal/ops/bench/load"
)

// stalling answers in a millisecond, but for one second in which it answers nothing.
func stalling() load.Call {
	stall := time.Now().Add(time.Second)
	return func(context.Context) error {
		if since := time.Since(stall); since >= 0 {
			time.Sleep(time.Second - since)
		}
		time.Sleep(time.Millisecond)
		return nil
	}
}

func TestAStallHidesInAClosedLoopAndNotInAnOpenOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		closed := load.Closed(t.Context(), 1, 10*time.Second, stalling())
		if closed.Millis(0.99) != 1 || closed.Rate() != 900 {
			t.Errorf("closed: p99 %g ms at %g a second", closed.Millis(0.99), closed.Rate())
		}
		open := load.Open(t.Context(), 100, 10*time.Second, stalling())
		if p99 := open.Millis(0.99); p99 < 900 || open.Millis(0.5) != 1 || open.Rate() != 100 {
			t.Errorf("open: median %g ms and p99 %g ms at %g a second", open.Millis(0.5), p99, open.Rate())
		}
	})
}

func TestAnOpenLoopIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tally := load.Open(t.Context(), 2000, time.Second, func(context.Context) error { time.Sleep(time.Minute); return nil })
		if len(tally.Took) != 1024 || tally.Refused != 2000-1024 {
			t.Errorf("%d were answered and %d refused", len(tally.Took), tally.Refused)
		}
	})
}

func TestRefusalsAndFailuresAreCountedApart(t *testing.T) {
	var tally load.Tally
	first := errors.New("wrong")
	for _, err := range []error{nil, fmt.Errorf("%w: full", load.ErrRefused), first, errors.New("wrong too")} {
		tally.Add(time.Second, err)
	}
	if len(tally.Took) != 1 || tally.Refused != 1 || tally.Failed != 2 || !errors.Is(tally.FirstFailure, first) {
		t.Errorf("got %+v", &tally)
	}
}
