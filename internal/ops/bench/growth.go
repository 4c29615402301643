package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/bench/report"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

const million = 1_000_000

// The things that must not grow with the data.
var vitals = []struct{ name, unit string }{
	{"time to ready", "ms"}, {"feed from the store", "ms"}, {"feed from the caches", "ms"}, {"profile", "ms"}, {"post", "ms"}, {"like", "ms"}, {"memory of the services", "MB"},
}

// growth has a system of its own, so that it knows how many chirps there are.
func (b *bench) growth(ctx context.Context) (func(context.Context) error, error) {
	if err := b.startWithPeople(ctx); err != nil {
		return nil, err
	}
	if err := b.growTo(ctx, million/10); err != nil {
		return nil, err
	}
	small := make([][]float64, len(vitals))
	for range b.Runs {
		b.say("measuring the small system")
		values, err := b.takeVitals(ctx)
		if err != nil {
			return nil, err
		}
		for i := range vitals {
			small[i] = append(small[i], values[i])
		}
	}
	return func(ctx context.Context) error {
		values, err := b.takeVitals(ctx)
		for i, value := range values {
			b.record(vitals[i].name, value, vitals[i].unit, noTarget)
			b.record(vitals[i].name+", against a tenth", value/report.Median(small[i]), "times", atMost(1.5))
		}
		return err
	}, b.growTo(ctx, million)
}

func (b *bench) growTo(ctx context.Context, chirps int) error {
	if err := b.populate(ctx); err != nil {
		return err
	}
	if more := b.chirpsUpTo(b.scaled(chirps)); more.n > 0 {
		return b.fill(ctx, more)
	}
	return nil
}

// takeVitals restarts every service, and reads each user's feed once to fill the caches.
func (b *bench) takeVitals(ctx context.Context) ([]float64, error) {
	begun := time.Now()
	if err := b.own.restart(ctx, b.Services...); err != nil {
		return nil, err
	}
	ready := time.Since(begun).Seconds() * 1000
	for _, u := range b.users {
		b.once(ctx, func(ctx context.Context) error { return b.readFeedOf(ctx, u, "") })
	}
	reads := b.medians(ctx, b.readUncachedFeed, b.readFeed, b.readProfile)
	return slices.Concat([]float64{ready}, reads, b.medians(ctx, b.postAny, b.likeAny), []float64{b.megabytes(ctx, b.Services...)}), nil
}

// replay reads through the gateway with the public package, as an outside consumer does.
func (b *bench) replay(ctx context.Context) (func(context.Context) error, error) {
	return func(ctx context.Context) error {
		if err := b.own.restart(ctx, chirpapi.Log); err != nil {
			return err
		}
		log := eventstore.Dial(b.operator.URL, chirpapi.Log, b.operator.Token)
		at, events, wanted, done := eventstore.Offsets{}, 0, b.scaled(million), errors.New("done")
		var early float64
		spent, begun := b.watchCPU(ctx), time.Now()
		err := log.Follow(ctx, eventstore.Cursor{}, func(batch []eventstore.Event) error {
			for _, e := range batch {
				if at[e.Partition]++; e.Offset != at[e.Partition] {
					return fmt.Errorf("partition %d has offset %d where %d is due", e.Partition, e.Offset, at[e.Partition])
				}
			}
			if events += len(batch); early == 0 && events >= wanted/4 {
				early = b.megabytes(ctx, chirpapi.Log, firstGateway)
			}
			if events >= wanted {
				return done
			}
			return nil
		})
		if !errors.Is(err, done) {
			return err
		}
		b.record("events", float64(events)/time.Since(begun).Seconds(), "a second", atLeast(150_000))
		late := b.megabytes(ctx, chirpapi.Log, firstGateway)
		spent(events)
		b.current.Answered += events
		b.record("memory of chirp and gateway at a quarter", early, "MB", noTarget)
		b.record("and at the end", late, "MB", noTarget)
		return nil
	}, b.growTo(ctx, million)
}
