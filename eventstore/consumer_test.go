package eventstore_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// Two instances consume at once. One of them can never store an offset, so it delivers again and again,
// and all its writes are repeated at the end, as a zombie's would be.
func TestGuaranteeConvergent(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner := start(t, store, newConfig(2)), testenv.NewApart()
		var mu sync.Mutex
		var writes []func() error
		forgetful := faultyStore{Store: store, put: func(table string, real func() error) error {
			mu.Lock()
			defer mu.Unlock()
			if writes = append(writes, real); table == "offsets" {
				return errInjected
			}
			return real()
		}}
		stopZombie := run(t, newView(forgetful, p, corner).Consumer)
		p.countMany(t, keyIn(0), "early", 5)
		testenv.Eventually(t, "repeated deliveries", func() bool { mu.Lock(); defer mu.Unlock(); return len(writes) >= 6 })

		v := newView(store, p, corner)
		stop := run(t, v.Consumer)
		for round := range 5 {
			p.countMany(t, keyIn(0), fmt.Sprint("a", round), 6)
			p.countMany(t, keyIn(1), fmt.Sprint("b", round), 4)
		}
		catchUp(t, v.Consumer)
		stop()
		stopZombie()
		for _, late := range slices.Backward(writes) {
			check(t, late())
		}

		v.wantTotal(t, keyIn(0), 35)
		v.wantTotal(t, keyIn(1), 20)
		if status := v.Status(t.Context()); status.Offsets.String() != "0:35,1:20" {
			t.Errorf("after the zombie's writes the status is %+v", status)
		}
		if verdict := v.Verify(t.Context()); !verdict.OK || verdict.Rows != 4 {
			t.Errorf("%+v", verdict)
		}
	})
}

func TestAnOffsetIsStoredOnlyAfterItsRows(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p := start(t, store, newConfig(1))
		p.count(t, "key", "one")
		var failures atomic.Int32
		v := newView(faultyStore{Store: store, put: func(table string, real func() error) error {
			if table == "stored" && failures.Add(1) <= 2 {
				return errInjected
			}
			return real()
		}}, p, testenv.NewApart())
		run(t, v.Consumer)
		catchUp(t, v.Consumer)
		v.wantTotal(t, "key", 1)
	})
}

func TestAConsumerThatWasAwayGetsExactlyWhatItMissed(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner := start(t, store, newConfig(2)), testenv.NewApart()
		visit := func() (seen []string) {
			var mu sync.Mutex
			c := newView(store, serve(t, p), corner).Consumer
			eventstore.On(c, func(_ context.Context, _ *eventstore.Batch, e counted) error {
				mu.Lock()
				defer mu.Unlock()
				seen = append(seen, e.By)
				return nil
			})
			stop := run(t, c)
			catchUp(t, c)
			stop()
			return slices.Sorted(slices.Values(seen))
		}
		p.countMany(t, keyIn(0), "before", 3)
		visit()
		p.countMany(t, keyIn(0), "away", 2)
		p.count(t, keyIn(1), "elsewhere")
		if got := visit(); !slices.Equal(got, []string{"away0", "away1", "elsewhere"}) {
			t.Errorf("it got %q", got)
		}
	})
}

func TestTheOffsetAdvancesOverUnknownTypes(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p := start(t, store, newConfig(1))
		c := eventstore.NewConsumer(store, testenv.Unique("picky"), p)
		eventstore.On(c, func(context.Context, *eventstore.Batch, bumped) error { return errors.New("not for this handler") })
		p.countMany(t, "key", "", 3)
		run(t, c)
		catchUp(t, c)
		if stored, err := c.Stored(t.Context()); err != nil || stored.Offsets[0] != 3 {
			t.Errorf("stored %v, %v", stored, err)
		}
	})
}

func TestAFailingEventBlocksOnlyItsPartitionAndIsShown(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p := start(t, store, newConfig(2))
		for _, id := range []string{"good", "bad", "behind"} {
			p.count(t, keyIn(0), id)
		}
		var fixed atomic.Bool
		v := newView(store, p, testenv.NewApart())
		eventstore.On(v.Consumer, func(_ context.Context, _ *eventstore.Batch, e counted) error {
			if e.By == "bad" && !fixed.Load() {
				return errors.New("a bug")
			}
			return nil
		})
		run(t, v.Consumer)
		p.countMany(t, keyIn(1), "", 4)

		var status eventstore.Status
		testenv.Eventually(t, "a failure in one partition and progress in the other", func() bool {
			status = v.Status(t.Context())
			return status.State == "failing" && status.Offsets[1] == 4
		})
		if status.Error != "Counted at offset 0:2: a bug" || status.Offsets[0] != 1 || status.Lag != 2 {
			t.Errorf("%+v", status)
		}
		v.wantTotal(t, keyIn(0), 1)

		fixed.Store(true)
		catchUp(t, v.Consumer)
		v.wantTotal(t, keyIn(0), 3)
	})
}

func TestAWipedProducerIsALoudErrorThatARebuildFixes(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		old, corner := start(t, store, newConfig(2)), testenv.NewApart()
		old.count(t, keyIn(0), "one")
		v := newView(store, old, corner)
		stop := run(t, v.Consumer)
		catchUp(t, v.Consumer)
		stop()

		wiped := start(t, store, newConfig(2))
		wiped.countMany(t, keyIn(0), "", 3)
		v = newView(store, serve(t, wiped), corner)
		run(t, v.Consumer)
		if status := v.Status(t.Context()); status.State != "failing" || !strings.Contains(status.Error, "wiped") {
			t.Errorf("%+v", status)
		}
		if verdict := v.Verify(t.Context()); verdict.OK || !strings.Contains(verdict.Problems[0], "wiped") {
			t.Errorf("%+v", verdict)
		}
		v.wantTotal(t, keyIn(0), 1)

		check(t, v.Rebuild(t.Context()))
		catchUp(t, v.Consumer)
		v.wantTotal(t, keyIn(0), 3)
	})
}

func newRelay(store eventstore.Store, source eventstore.Source, target process) *eventstore.Consumer {
	c := eventstore.NewConsumer(store, testenv.Unique("relay"), source)
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e counted) error {
		return eventstore.Tell(ctx, b, target.counters, eventstore.Command{Key: "all", ID: b.Event.ID}, count(e.By))
	})
	return c
}

func TestAReplayRepeatsNoCommand(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		source, target := start(t, store, newConfig(2)), start(t, store, newConfig(1))
		source.countMany(t, keyIn(0), "a", 20)
		source.countMany(t, keyIn(1), "b", 20)
		for range 2 {
			c := newRelay(store, source, target)
			run(t, c)
			catchUp(t, c)
			wantCounting(t, target, 40)
		}
	})
}

func TestVerifyNamesEachKindOfWrongRow(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner := start(t, store, newConfig(1)), testenv.NewApart()
		for _, key := range []string{"right", "wrong", "lost", "future"} {
			p.count(t, key, key)
		}
		v := newView(corrupting{store}, p, corner)
		run(t, v.Consumer)
		verdict := v.Verify(t.Context())
		want := []string{
			`row "future" "" of table stored has version 99, which no event gave it`,
			`row "lost" "" of table stored lacks the Counted at offset 0:3`,
			`row "wrong" "" of table stored is "7" and should be "1"`,
		}
		if verdict.OK || !slices.Equal(verdict.Problems, want) {
			t.Errorf("got %q", verdict.Problems)
		}
	})
}

type corrupting struct{ eventstore.Store }

func (c corrupting) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	for i := 0; i < len(rows) && table.Name == "stored"; i++ {
		switch rows[i].Key {
		case "wrong":
			rows[i].Value = []byte("7")
		case "future":
			rows[i].Version = 99
		case "lost":
			rows[i].Key, rows[i].Version = "right", 0
		}
	}
	return c.Store.Put(ctx, table, rows)
}

func TestVerifyOutlastsAWalkThatBreaksOff(t *testing.T) {
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p := start(t, store, newConfig(1))
		p.count(t, "key", "id")
		v := newView(&stumbling{Store: store}, p, testenv.NewApart())
		run(t, v.Consumer)
		if verdict := v.Verify(t.Context()); !verdict.OK || verdict.Rows != 2 {
			t.Errorf("%+v", verdict)
		}
	})
}

// stumbling fails its first walk.
type stumbling struct {
	eventstore.Store
	stumbled atomic.Bool
}

func (s *stumbling) Walk(ctx context.Context, table eventstore.TableID, visit func(eventstore.Row)) error {
	if !s.stumbled.Swap(true) {
		return errInjected
	}
	return s.Store.Walk(ctx, table, visit)
}

func TestVerifyAgreesWhileEventsKeepComing(t *testing.T) {
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p := start(t, store, newConfig(2))
		v := newView(store, p, testenv.NewApart())
		run(t, v.Consumer)
		var done atomic.Bool
		var writer sync.WaitGroup
		writer.Go(func() {
			for i := 0; !done.Load(); i++ {
				p.count(t, fmt.Sprint("key", i%7), fmt.Sprint(i))
			}
		})
		for range 5 {
			if verdict := v.Verify(t.Context()); !verdict.OK {
				t.Errorf("%+v", verdict)
			}
		}
		done.Store(true)
		writer.Wait()
	})
}
