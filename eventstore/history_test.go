package eventstore_test

import (
	"math"
	"testing"

	"go.opentelemetry.io/otel/propagation"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestHistoryIsTheStateAsOfAnEventWithNothingPrivate(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		early := start(t, store, config)
		early.count(t, "other", "first")
		_, err := early.execute(t, eventstore.Command{Key: "key"}, func(int) (int, []eventstore.Payload, error) {
			return 0, []eventstore.Payload{secret{Bonus: 5000}}, nil
		})
		check(t, err)
		early.countMany(t, "key", "indexed", 1010)
		p := start(t, store, config) // Opening fills the index, and what follows is in the tail.
		p.countMany(t, "key", "tail", 2)

		for upTo, want := range map[int64]int{1: 0, 2: 1, 1005: 1004, math.MaxInt64: 1012} {
			h, err := p.History(t.Context(), "key", upTo)
			check(t, err)
			if h.State != want || len(h.Events) != min(want, 100) || want > 0 && (h.Offset != int64(want+1) || h.Events[len(h.Events)-1].Offset != h.Offset) {
				t.Errorf("up to %d the state is %v at %d, with %d events; want %d", upTo, h.State, h.Offset, len(h.Events), want)
			}
			same, err := p.HistoryByNumber(t.Context(), "key", int64(want))
			check(t, err)
			if h.Number != int64(want) || same.Number != h.Number || same.Offset != h.Offset || same.State != want {
				t.Errorf("event %d has the number %d, and by its number it is at %d with the state %v", want, h.Number, same.Offset, same.State)
			}
		}
	})
}

func TestATraceGoesFromACommandThroughAStreamIntoTheCommandsThatItCauses(t *testing.T) {
	const parent = "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"
	store := memory.New()
	source, target := start(t, store, newConfig(1)), start(t, store, newConfig(1))
	ctx := propagation.TraceContext{}.Extract(t.Context(), propagation.MapCarrier{"traceparent": parent})
	_, err := eventstore.Execute(ctx, source.counters, eventstore.Command{Key: "key"}, count("traced"))
	check(t, err)
	source.count(t, "key", "untraced")
	run(t, newRelay(store, serve(t, source), target))

	if events := collect(t, target, eventstore.Cursor{}, 2); events[0].Traceparent != parent || events[1].Traceparent != "" {
		t.Errorf("%+v", events)
	}
}
