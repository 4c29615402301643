package eventstore_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// watchedScans counts the queries of the table "totals", and calls after between reading and answering.
type watchedScans struct {
	eventstore.Store
	count atomic.Int32
	after atomic.Pointer[func()]
}

func (w *watchedScans) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	rows, err := w.Store.Scan(ctx, table, keys, r)
	if table.Name == "totals" {
		w.count.Add(1)
		if after := w.after.Swap(nil); after != nil {
			(*after)()
		}
	}
	return rows, err
}

// A cachedView is one instance of a consumer whose table is cached.
type cachedView struct {
	*eventstore.Consumer
	totals *eventstore.Table[int]
	scans  *watchedScans
}

func runCached(t *testing.T, store eventstore.Store, source eventstore.Source, bytes int, owner bool) cachedView {
	scans := &watchedScans{Store: store}
	c := eventstore.NewConsumer(scans, "cached", source)
	v := cachedView{c, eventstore.NewTable[int](c, "totals").Cached(bytes), scans}
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e counted) error {
		return v.totals.Put(b, b.Event.Key, "", e.Total)
	})
	check(t, c.CreateTables(t.Context()))
	var running sync.WaitGroup
	running.Go(func() { c.Run(t.Context(), func(int) bool { return owner }) })
	t.Cleanup(running.Wait)
	return v
}

func (v cachedView) total(t *testing.T, key string) int {
	rows, err := v.totals.Lookup(t.Context(), key)
	if err != nil {
		t.Error(err)
	}
	return rows[key].Value
}

// countAndAwait counts in a log of one partition, and waits as a request with Chirper-After does.
func (v cachedView) countAndAwait(t *testing.T, p process, key string) int {
	t.Helper()
	result, err := p.execute(t, eventstore.Command{Key: key}, count(""))
	check(t, err)
	check(t, v.Await(t.Context(), eventstore.Offsets{0: result.Offset}))
	return result.Answer
}

func TestACachedTableShowsEachWriteOnEveryInstance(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner := start(t, store, newConfig(1)), testenv.NewApart().Of(store)
		for name, v := range map[string]cachedView{"the owner": runCached(t, corner, p, 1<<20, true), "another": runCached(t, corner, p, 1<<20, false)} {
			for range 5 {
				if want, got := v.countAndAwait(t, p, name), v.total(t, name); got != want {
					t.Fatalf("%s reads %d after the count of %d", name, got, want)
				}
			}
		}
	})
}

// On a real clock, a stall of the machine would empty the caches.
func TestAWriteForgetsOnlyItsOwnKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(1))
		for name, v := range map[string]cachedView{"the owner": runCached(t, store, p, 1<<20, true), "another": runCached(t, store, p, 1<<20, false)} {
			v.countAndAwait(t, p, "quiet")
			for range 3 {
				v.total(t, "quiet")
				v.countAndAwait(t, p, "busy")
			}
			if n := v.scans.count.Load(); n != 1 {
				t.Errorf("on %s, three reads of a key that did not change took %d queries", name, n)
			}
		}
	})
}

func TestAReadThatAWriteOvertakesIsNotKept(t *testing.T) {
	store := memory.New()
	p := start(t, store, newConfig(1))
	v := runCached(t, store, p, 1<<20, true)
	v.scans.after.Store(new(func() { v.countAndAwait(t, p, "key") }))
	if first, second := v.total(t, "key"), v.total(t, "key"); first != 0 || second != 1 {
		t.Errorf("read %d and then %d; want 0 and then 1", first, second)
	}
}

type silentSource struct{ eventstore.Source }

func (silentSource) Follow(ctx context.Context, _ eventstore.Cursor, _ func([]eventstore.Event) error) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestAnInstanceThatHearsNoEventsStillForgets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(1))
		runCached(t, store, p, 1<<20, true)
		deaf := runCached(t, store, silentSource{p}, 1<<20, false)

		deaf.total(t, "key")
		if want, got := deaf.countAndAwait(t, p, "key"), deaf.total(t, "key"); got != want {
			t.Errorf("it reads %d after waiting for %d", got, want)
		}
		p.count(t, "key", "")
		testenv.Eventually(t, "it reads the new total without waiting for it", func() bool { return deaf.total(t, "key") == 2 })
	})
}

func TestGuaranteeBoundedCache(t *testing.T) {
	store := testenv.SQLite(t)(t, "store")
	v := runCached(t, store, start(t, store, newConfig(1)), 4<<10, true)
	for i := range 100 {
		v.total(t, fmt.Sprint("key", i))
	}
	if v.total(t, "key99"); v.scans.count.Load() != 100 {
		t.Error("the newest key was not kept")
	}
	if v.total(t, "key0"); v.scans.count.Load() != 101 {
		t.Error("4 KiB held 100 keys")
	}
}
