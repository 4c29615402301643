// Package load calls a function as fast as it goes, or at a steady rate, and says how that went.
package load

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// maxWaiting bounds an open loop that the system doesn't keep up with. Calls past it count as refused.
const maxWaiting = 1024

// ErrRefused marks a call that the system turned away in good order. Any other error is a fault.
var ErrRefused = errors.New("refused")

// A Call does one operation.
type Call func(context.Context) error

// A Tally is the outcome of many calls.
type Tally struct {
	Took            []time.Duration // of those that succeeded
	Refused, Failed int
	FirstFailure    error
	Elapsed         time.Duration

	mu sync.Mutex
}

// Add counts one call.
func (t *Tally) Add(took time.Duration, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case err == nil:
		t.Took = append(t.Took, took)
	case errors.Is(err, ErrRefused):
		t.Refused++
	default:
		if t.Failed++; t.FirstFailure == nil {
			t.FirstFailure = err
		}
	}
}

// Time makes one call and counts it.
func (t *Tally) Time(ctx context.Context, call Call) {
	begun := time.Now()
	err := call(ctx)
	t.Add(time.Since(begun), err)
}

// Rate is how many calls succeeded in a second.
func (t *Tally) Rate() float64 { return float64(len(t.Took)) / t.Elapsed.Seconds() }

// Millis returns a quantile of the successful calls' times, or 0 if there were none.
func (t *Tally) Millis(quantile float64) float64 {
	if len(t.Took) == 0 {
		return 0
	}
	slices.Sort(t.Took)
	return t.Took[min(len(t.Took)-1, int(quantile*float64(len(t.Took))))].Seconds() * 1000
}

// Closed has each client call again as soon as it is answered. That finds the peak rate, but says
// little of latency: while the system stalls, its clients ask nothing.
func Closed(ctx context.Context, clients int, d time.Duration, call Call) *Tally {
	t, begun := new(Tally), time.Now()
	var all sync.WaitGroup
	for range clients {
		all.Go(func() {
			for more := true; more; more = ctx.Err() == nil && time.Since(begun) < d {
				t.Time(ctx, call)
			}
		})
	}
	all.Wait()
	t.Elapsed = time.Since(begun)
	return t
}

// Open starts calls on a timetable, whether or not earlier ones have been answered, and times each
// from when it was due. So a stall counts against every call that it holds up.
func Open(ctx context.Context, perSecond float64, d time.Duration, call Call) *Tally {
	t, begun := new(Tally), time.Now()
	waiting := make(chan struct{}, maxWaiting)
	var all sync.WaitGroup
	for i := 0.0; i < perSecond*d.Seconds() && ctx.Err() == nil; i++ {
		due := begun.Add(time.Duration(i / perSecond * float64(time.Second)))
		time.Sleep(time.Until(due))
		select {
		case waiting <- struct{}{}:
			all.Go(func() {
				err := call(ctx)
				t.Add(time.Since(due), err)
				<-waiting
			})
		default:
			t.Add(0, ErrRefused)
		}
	}
	all.Wait()
	t.Elapsed = max(d, time.Since(begun))
	return t
}
