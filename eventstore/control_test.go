package eventstore_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func awaitStatus(t *testing.T, c *eventstore.Consumer, what string, holds func(eventstore.Status) bool) (s eventstore.Status) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("the last status: %+v", s)
		}
	}()
	testenv.Eventually(t, what, func() bool { s = c.Status(t.Context()); return holds(s) })
	return s
}

func TestAPauseOutlastsARestartUntilItIsResumedElsewhere(t *testing.T) {
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner := start(t, store, newConfig(1)), testenv.NewApart()
		first := newView(store, p, corner)
		stop := run(t, first.Consumer)
		p.count(t, "key", "before")
		catchUp(t, first.Consumer)
		check(t, first.Pause(t.Context()))
		stop()

		restarted, witness := newView(store, p, corner), newView(store, p, testenv.NewApart())
		run(t, restarted.Consumer)
		run(t, witness.Consumer)
		for round := range 3 {
			p.count(t, "key", fmt.Sprint(round))
			catchUp(t, witness.Consumer)
		}
		if s := restarted.Status(t.Context()); s.State != "paused" || s.Lag != 3 {
			t.Errorf("%+v", s)
		}
		if verdict := restarted.Verify(t.Context()); verdict.OK || verdict.Problems[0] != "it is paused, 3 events behind" {
			t.Errorf("%+v", verdict)
		}

		check(t, first.Resume(t.Context()))
		catchUp(t, first.Consumer)
		first.wantTotal(t, "key", 4)
	})
}

func TestASkippedEventIsOnRecordAndARebuildTriesItAgain(t *testing.T) {
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner := start(t, store, newConfig(1)), testenv.NewApart()
		for _, key := range []string{"good", "bad", "behind"} {
			p.count(t, key, key)
		}
		var fixed atomic.Bool
		buggy := func() view {
			v := newView(store, p, corner)
			eventstore.On(v.Consumer, func(_ context.Context, _ *eventstore.Batch, e counted) error {
				if e.By == "bad" && !fixed.Load() {
					return errors.New("a bug")
				}
				return nil
			})
			return v
		}
		v := buggy()
		stop := run(t, v.Consumer)
		awaitStatus(t, v.Consumer, "the failure", func(s eventstore.Status) bool { return s.State == "failing" })
		check(t, v.Skip(t.Context()))
		catchUp(t, v.Consumer)
		if err := v.Skip(t.Context()); !errors.Is(err, eventstore.ErrNothingToSkip) {
			t.Errorf("a second skip: %v", err)
		}
		if last := v.Status(t.Context()).LastError; last == nil || !strings.Contains(last.Error, "a bug") {
			t.Errorf("the last error is %+v", last)
		}
		stop()

		v = buggy()
		run(t, v.Consumer)
		if s := v.Status(t.Context()).Skipped; len(s) != 1 || s[0].Offset != 2 || s[0].Type != "Counted" || !strings.Contains(s[0].Error, "a bug") {
			t.Errorf("the record is %+v", s)
		}
		v.wantTotal(t, "bad", 0)
		v.wantTotal(t, "behind", 1)
		if verdict := v.Verify(t.Context()); !verdict.OK || verdict.Rows != 4 {
			t.Errorf("%+v", verdict)
		}

		fixed.Store(true)
		check(t, v.Rebuild(t.Context()))
		if verdict := v.Verify(t.Context()); !verdict.OK || verdict.Rows != 6 {
			t.Errorf("%+v", verdict)
		}
		v.wantTotal(t, "bad", 1)
	})
}

func TestAnOutageIsNoEventToSkip(t *testing.T) {
	store := memory.New()
	p := start(t, store, newConfig(1))
	p.count(t, "key", "one")
	v := newView(store, p, testenv.NewApart())
	eventstore.On(v.Consumer, func(context.Context, *eventstore.Batch, counted) error { return errInjected })
	run(t, v.Consumer)
	awaitStatus(t, v.Consumer, "an error", func(s eventstore.Status) bool { return s.LastError != nil })
	if err := v.Skip(t.Context()); !errors.Is(err, eventstore.ErrNothingToSkip) {
		t.Errorf("got %v", err)
	}
}

// One process writes and another only reads, so the reader learns of the switch late.
func TestARebuildUnderLoadTakesNoReadBackInTimeAndDropsTheOldRows(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner := start(t, store, newConfig(1)), testenv.NewApart()
		writer, reader, sleeper := newView(store, p, corner), newView(store, p, corner), newView(store, p, corner)
		run(t, writer.Consumer)
		p.countMany(t, "key", "early", 200)
		catchUp(t, writer.Consumer)
		sleeper.wantTotal(t, "key", 200)

		var done atomic.Bool
		var load sync.WaitGroup
		total := 200
		load.Go(func() {
			for i := 0; !done.Load(); i++ {
				total = p.count(t, "key", fmt.Sprint(i))
				for _, v := range []view{writer, reader} {
					if err := v.Await(t.Context(), eventstore.Offsets{0: int64(total)}); err != nil {
						t.Error(err)
					}
					v.wantTotal(t, "key", total)
				}
			}
		})
		stopLoad := func() { done.Store(true); load.Wait() }
		defer stopLoad()
		check(t, writer.Rebuild(t.Context()))
		testenv.Eventually(t, "the old rows go", func() bool {
			rows, err := corner.Of(store).Get(t.Context(), eventstore.TableID{Name: "derived"}, []string{"key"}, []string{""})
			return err == nil && len(rows) == 0
		})
		stopLoad()

		sleeper.wantTotal(t, "key", total)
		if s := newView(store, p, corner).Status(t.Context()); s.Generation != 1 || s.Rebuild != nil {
			t.Errorf("after a restart: %+v", s)
		}
	})
}

func TestTheOldGenerationServesUntilTheNewHasCaughtUp(t *testing.T) {
	t.Parallel()
	store := memory.New()
	p, corner := start(t, store, newConfig(1)), testenv.NewApart()
	p.countMany(t, "key", "", 3)
	v := newView(store, p, corner)
	var blocked atomic.Bool
	var tries atomic.Int32
	eventstore.On(v.Consumer, func(_ context.Context, b *eventstore.Batch, _ counted) error {
		if b.Event.Offset == 2 && blocked.Load() {
			tries.Add(1)
			return errInjected
		}
		return nil
	})
	run(t, v.Consumer)
	catchUp(t, v.Consumer)

	blocked.Store(true)
	check(t, errors.Join(v.Rebuild(t.Context()), v.Rebuild(t.Context())))
	p.count(t, "key", "meanwhile")
	testenv.Eventually(t, "the rebuild is held up for a while", func() bool { return tries.Load() > 4 })
	s := awaitStatus(t, v.Consumer, "the old one goes on", func(s eventstore.Status) bool { return s.Lag == 0 })
	if s.State != "rebuilding" || s.Generation != 0 || *s.Rebuild != (eventstore.Rebuild{Generation: 1, Lag: 3}) {
		t.Errorf("%+v", s)
	}
	v.wantTotal(t, "key", 4)

	blocked.Store(false)
	awaitStatus(t, v.Consumer, "the switch", func(s eventstore.Status) bool { return s.Generation == 1 && s.State == "running" })
	v.wantTotal(t, "key", 4)
}
