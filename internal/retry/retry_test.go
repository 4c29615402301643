package retry_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/internal/retry"
)

// Time is simulated. The failures go on for over half an hour, well past the library's default limit.
func TestWaitsGrowToFiveSecondsAndShrinkAfterProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const progresses, lasts, tries = 400, 450, 500
		var waits []time.Duration
		failed := time.Now()
		err := retry.Forever(t.Context(), func(progressed func()) error {
			switch waits = append(waits, time.Since(failed)); len(waits) {
			case progresses:
				progressed()
			case lasts:
				time.Sleep(time.Minute)
			case tries:
				return nil
			}
			failed = time.Now()
			return errors.New("not yet")
		})
		if err != nil {
			t.Fatal(err)
		}
		short, long := 100*time.Millisecond, 5*time.Second
		for try, want := range map[int]time.Duration{1: short, progresses - 1: long, progresses: short, lasts - 1: long, lasts: short} {
			if got := waits[try]; got < want*8/10 || got > want*12/10 {
				t.Errorf("the wait after try %d was %v; want about %v", try, got, want)
			}
		}
	})
}
