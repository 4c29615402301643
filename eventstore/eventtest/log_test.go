package eventtest

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
)

func TestProjection(t *testing.T) {
	log := NewLog(t, "boats")
	consumer, trips := newTrips(memory.New(), log)
	log.Run(consumer)
	log.Given("dinghy", Booked{"wren"}, Booked{"finch"})
	log.Given("ketch", Booked{"wren"})
	Rows(t, trips, "wren", map[string]bool{"dinghy": true, "ketch": true})
	Rows(t, trips, "robin", nil)
}

func TestWrongRowsAreCaught(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := NewLog(t, "boats")
		log.Given("dinghy", Booked{"wren"})
		consumer, trips := newTrips(memory.New(), log)
		log.Run(consumer)
		for want, rows := range map[string]map[string]bool{
			`"dinghy" is true; want no such row`: nil,
			`"dinghy" is true; want false`:       {"dinghy": false},
			`"ketch" is missing; want true`:      {"dinghy": true, "ketch": true},
		} {
			fails(t, want, func(t testing.TB) { Rows(t, trips, "wren", rows) })
		}
	})
}

func TestWrongProjectionsAreCaught(t *testing.T) {
	type handler = func(context.Context, *eventstore.Batch, *eventstore.Table[int]) error
	var seen atomic.Int32
	for name, c := range map[string]struct {
		handle handler
		want   string
	}{
		"it fails": {
			func(context.Context, *eventstore.Batch, *eventstore.Table[int]) error {
				return errors.New("no harbour")
			},
			"no harbour",
		},
		"it counts in a variable": {
			func(_ context.Context, b *eventstore.Batch, counts *eventstore.Table[int]) error {
				return counts.Put(b, b.Event.Key, "", int(seen.Add(1)))
			},
			"wrote other rows when its handlers ran again",
		},
		"it counts by reading its table": {
			func(ctx context.Context, b *eventstore.Batch, counts *eventstore.Table[int]) error {
				rows, err := counts.Lookup(ctx, b.Event.Key)
				return errors.Join(err, counts.Put(b, b.Event.Key, "", rows[b.Event.Key].Value+1))
			},
			`row "dinghy" "" of table counts`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				fails(t, c.want, func(t testing.TB) {
					log := NewLog(t, "boats")
					consumer := eventstore.NewConsumer(memory.New(), "counts", log)
					counts := eventstore.NewTable[int](consumer, "counts")
					eventstore.On(consumer, func(ctx context.Context, b *eventstore.Batch, _ Booked) error { return c.handle(ctx, b, counts) })
					log.Run(consumer)
					log.Given("dinghy", Booked{"wren"})
				})
			})
		})
	}
}

func TestAConsumerOfAnotherLogIsCaught(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fails(t, "check that its source is this log", func(t testing.TB) {
			log := NewLog(t, "boats")
			consumer, _ := newTrips(memory.New(), NewLog(t, "boats"))
			log.Run(consumer)
			log.Given("dinghy", Booked{"wren"})
		})
	})
}

func TestAReactorWithoutCommandIDsActsTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, store := NewLog(t, "boats"), memory.New()
		bills := eventstore.NewEntities(open(t, store, eventstore.LogConfig{Name: "bills"}), eventstore.Entity[int]{
			Events: Events{Booked{}},
			Apply:  func(n int, _ eventstore.Payload) int { return n + 1 },
		})
		reactor := eventstore.NewConsumer(store, "billing", log)
		eventstore.On(reactor, func(ctx context.Context, b *eventstore.Batch, e Booked) error {
			charge := func(int) (int, Events, error) { return 0, Events{e}, nil }
			return errors.Join(
				eventstore.Tell(ctx, b, bills, eventstore.Command{Key: "with an id", ID: b.Event.ID}, charge),
				eventstore.Tell(ctx, b, bills, eventstore.Command{Key: "without"}, charge))
		})
		log.Run(reactor)
		log.Given("dinghy", Booked{"wren"})
		for key, want := range map[string]int{"with an id": 1, "without": 2} {
			if got, err := eventstore.Read(t.Context(), bills, key, func(n int) int { return n }); err != nil || got != want {
				t.Errorf("%s: charged %d times, %v; want %d", key, got, err, want)
			}
		}
	})
}
