package bench

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/ops/bench/load"
	"github.com/chirper/chirper/internal/ops/bench/report"
	"github.com/chirper/chirper/internal/retry"
)

// warmUp runs a load for some multiple of a measurement's time. Cassandra needs that to compile its hot paths.
func (b *bench) warmUp(ctx context.Context, times, clients int, call load.Call) {
	b.say("warming up")
	b.count(load.Closed(ctx, b.scaled(clients), time.Duration(times)*b.Duration, call))
}

// baseline returns the peak rate of something to compare with.
func (b *bench) baseline(ctx context.Context, name string, clients int, call load.Call) float64 {
	rate := b.count(load.Closed(ctx, b.scaled(clients), b.Duration, call)).Rate()
	b.record(name, rate, "a second", noTarget)
	return rate
}

// peak is baseline for the thing itself, and notes where the CPU went.
func (b *bench) peak(ctx context.Context, name string, clients int, call load.Call) float64 {
	spent := b.watchCPU(ctx)
	tally := b.count(load.Closed(ctx, b.scaled(clients), b.Duration, call))
	spent(len(tally.Took))
	b.record(name, tally.Rate(), "a second", noTarget)
	return tally.Rate()
}

// climb offers ever more of the peak, and records the load up to which all is served with a p99 under 100 ms.
func (b *bench) climb(ctx context.Context, peak float64, call load.Call) error {
	highest, holding := 0.0, true
	for _, share := range []float64{0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1} {
		if _, err := b.settle(ctx); err != nil {
			return err
		}
		offered := max(1, share*peak)
		t := b.count(load.Open(ctx, offered, b.Duration/2, call))
		b.current.Curve = append(b.current.Curve, report.Point{Offered: offered, Answered: t.Rate(), Median: t.Millis(0.5), P99: t.Millis(0.99)})
		if holding = holding && t.Millis(0.99) < 100 && t.Refused+t.Failed == 0; holding {
			highest = offered
		}
	}
	b.record("highest load with p99 under 100 ms", highest, "a second", noTarget)
	return nil
}

// once times a single call, in milliseconds. It tries again after a refusal, and the time runs on.
func (b *bench) once(ctx context.Context, call load.Call) float64 {
	var t load.Tally
	begun := time.Now()
	for t.Time(ctx, call); len(t.Took)+t.Failed == 0 && time.Since(begun) < patience && retry.Pause(ctx, 5*time.Millisecond); {
		t.Time(ctx, call)
	}
	b.count(&t)
	return time.Since(begun).Seconds() * 1000
}

// medians makes the calls in turn, one at a time, so that each meets the same conditions.
func (b *bench) medians(ctx context.Context, calls ...load.Call) (millis []float64) {
	tallies := make([]load.Tally, len(calls))
	for begun := time.Now(); time.Since(begun) < b.Duration && ctx.Err() == nil; {
		for i, call := range calls {
			tallies[i].Time(ctx, call)
		}
	}
	for i := range tallies {
		millis = append(millis, b.count(&tallies[i]).Millis(0.5))
	}
	return millis
}

// lag returns how many events the consumers have to go, and the state of one that is behind, if any is.
func (b *bench) lag(ctx context.Context) (events int64, behind string, err error) {
	var consumers []operator.Consumer
	err = b.operator.Retry(ctx, http.MethodGet, "/api/operator/consumers", nil, &consumers)
	for _, c := range consumers {
		if events += c.Lag; c.State != "running" {
			behind = c.Name + " is " + c.State
		}
	}
	return events, behind, err
}

// settle waits until no consumer lags, and returns how long that took. It fails if none moves for a minute.
func (b *bench) settle(ctx context.Context) (time.Duration, error) {
	begun := time.Now()
	moved, said, before := begun, begun, int64(-1)
	for {
		lag, behind, err := b.lag(ctx)
		switch {
		case err != nil:
			return 0, err
		case behind == "":
			return time.Since(begun), nil
		case lag != before:
			moved, before = time.Now(), lag
		case time.Since(moved) > time.Minute:
			return 0, fmt.Errorf("the consumers don't catch up: %s", behind)
		}
		if time.Since(said) > 5*time.Second {
			said = time.Now()
			b.say("the consumers have %d events to go", lag)
		}
		retry.Pause(ctx, min(time.Second, 20*time.Millisecond+time.Since(begun)/10)) // Asking costs a little too.
	}
}
