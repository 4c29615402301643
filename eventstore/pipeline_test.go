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
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// settle lets simulated time pass, until the pipeline has done all that it will.
func settle() { time.Sleep(10 * time.Second); synctest.Wait() }

// countedStreams is a source that knows how many are reading it.
type countedStreams struct {
	eventstore.Source
	open atomic.Int32
}

func (s *countedStreams) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	s.open.Add(1)
	defer s.open.Add(-1)
	return s.Source.Follow(ctx, from, receive)
}

// newTotals is a projection with one table, both of this name. It calls before with each event.
func newTotals(store eventstore.Store, name string, source eventstore.Source, before func() error) (*eventstore.Consumer, *eventstore.Table[int]) {
	c := eventstore.NewProjection(store, name, source)
	table := eventstore.NewTable[int](c, name)
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e counted) error {
		if before != nil {
			if err := before(); err != nil {
				return err
			}
		}
		return table.Put(b, b.Event.Key, "", e.Total)
	})
	return c, table
}

func totalIn(t *testing.T, table *eventstore.Table[int], key string) int {
	t.Helper()
	rows, err := table.Lookup(t.Context(), key)
	check(t, err)
	return rows[key].Value
}

// The events are large, so that those who are held up fall out of the subscription's buffer.
func TestConsumersShareAStreamAndOneThatIsHeldUpCatchesUpByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(2))
		p.count(t, keyIn(0), "before any consumer")
		source, release := &countedStreams{Source: p}, make(chan struct{})
		var fixed atomic.Bool
		tables := map[string]*eventstore.Table[int]{}
		consumers := map[string]*eventstore.Consumer{}
		for name, before := range map[string]func() error{
			"quick": nil, "paused": nil,
			"slow": func() error { <-release; return nil },
			"failing": func() error {
				if fixed.Load() {
					return nil
				}
				return errors.New("a bug")
			},
		} {
			consumers[name], tables[name] = newTotals(store, name, source, before)
			run(t, consumers[name])
		}
		check(t, consumers["paused"].Pause(t.Context()))
		settle()

		begun := time.Now()
		for range 100 {
			result, err := p.execute(t, eventstore.Command{Key: keyIn(0)}, count(strings.Repeat("x", 20<<10)))
			check(t, errors.Join(err, consumers["quick"].Await(t.Context(), eventstore.Offsets{0: result.Offset})))
		}
		if time.Since(begun) > 0 || totalIn(t, tables["quick"], keyIn(0)) != 101 {
			t.Errorf("the quick one waited %s for the others", time.Since(begun))
		}

		close(release)
		fixed.Store(true)
		check(t, errors.Join(consumers["paused"].Resume(t.Context()), consumers["quick"].Rebuild(t.Context())))
		settle()
		for name, table := range tables {
			if total := totalIn(t, table, keyIn(0)); total != 101 {
				t.Errorf("the %s one has reached %d", name, total)
			}
		}
		if n := source.open.Load(); n != 1 {
			t.Errorf("four consumers that have caught up hold %d streams", n)
		}
	})
}

// batching is a store that takes 10 ms for a batch, and notes the tables of each.
type batching struct {
	eventstore.Store
	refuse string // a table

	mu      sync.Mutex
	batches [][]string
}

func (s *batching) PutBatch(ctx context.Context, tables map[eventstore.TableID][]eventstore.Row) error {
	time.Sleep(10 * time.Millisecond)
	var names []string
	for table := range tables {
		names = append(names, table.Name)
	}
	if slices.Sort(names); slices.Contains(names, s.refuse) {
		return errors.New("no such table")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.batches = append(s.batches, names)
	return eventstore.PutBatch(ctx, s.Store, tables)
}

func TestTheProjectionsOfAStoreShareFlushesAndFailAlone(t *testing.T) {
	for _, refuse := range []string{"", "c"} {
		synctest.Test(t, func(t *testing.T) {
			store := &batching{Store: memory.New(), refuse: refuse}
			p := start(t, store, newConfig(1))
			consumers := map[string]*eventstore.Consumer{}
			for _, name := range []string{"a", "b", "c", "d", "e"} {
				consumers[name], _ = newTotals(store, name, p, nil)
				run(t, consumers[name])
			}
			settle()
			p.count(t, "key", "one")
			settle()
			for name, c := range consumers {
				if s := c.Status(t.Context()); (s.State == "running") == (name == refuse) {
					t.Errorf("with table %q refused: %+v", refuse, s)
				}
			}
			store.mu.Lock()
			defer store.mu.Unlock()
			if refuse == "" && len(store.batches) > 4 { // The first to be ready may go by itself, and so may its offset.
				t.Errorf("five rows and their offsets took the statements %v", store.batches)
			}
		})
	}
}

// changes notes what a change feed says, and checks that each event's row can be read by then.
func changes(t *testing.T, c *eventstore.Consumer, table *eventstore.Table[int]) func() string {
	var mu sync.Mutex
	var said []string
	c.Listen(func(change eventstore.Change) {
		mu.Lock()
		defer mu.Unlock()
		if change.Gap {
			said = append(said, "gap")
		}
		for _, e := range change.Events {
			if said = append(said, fmt.Sprint(e.Offset)); int64(totalIn(t, table, e.Key)) < e.Offset {
				t.Errorf("event %d was reported before its row could be read", e.Offset)
			}
		}
	})
	return func() string {
		settle()
		mu.Lock()
		defer mu.Unlock()
		defer func() { said = nil }()
		return strings.Join(said, " ")
	}
}

func TestAChangeFeedReportsEachEventOnceOrElseAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(1))
		owner, _ := newTotals(store, "totals", p, nil)
		run(t, owner)
		other, table := newTotals(store, "totals", p, nil)
		said := changes(t, other, table.Cached(1<<20))
		stop := runOwning(t, other, func(int) bool { return false })
		want := func(when, want string) {
			t.Helper()
			if got := said(); got != want {
				t.Errorf("%s the feed said %q; want %q", when, got, want)
			}
		}
		want("at first", "")
		p.countMany(t, "key", "a", 3)
		want("on an instance that owns nothing", "1 2 3")

		check(t, owner.Pause(t.Context()))
		settle()
		p.countMany(t, "key", "b", 2)
		want("while paused", "")
		check(t, other.Resume(t.Context()))
		want("after the pause", "4 5")

		stop()
		p.count(t, "key", "c")
		settle()
		run(t, other)
		want("after an event that it missed", "gap")
		check(t, other.Rebuild(t.Context()))
		want("after a rebuild", "gap")
		p.count(t, "key", "d")
		want("in the end", "7")
	})
}

func TestOnlyTheOwnerRunsAReactorAndVerifyNever(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(2))
		var effects [2]atomic.Int32
		var reactors []*eventstore.Consumer
		for instance := range effects {
			c := eventstore.NewReactor(store, "reactor", p)
			eventstore.On(c, func(context.Context, *eventstore.Batch, counted) error { effects[instance].Add(1); return nil })
			runOwning(t, c, func(partition int) bool { return partition == instance })
			reactors = append(reactors, c)
		}
		p.countMany(t, keyIn(0), "", 2)
		p.countMany(t, keyIn(1), "", 3)
		verdict := reactors[0].Verify(t.Context())
		if settle(); !verdict.OK || effects[0].Load() != 2 || effects[1].Load() != 3 {
			t.Errorf("the owners had %d and %d effects; %+v", effects[0].Load(), effects[1].Load(), verdict)
		}
	})
}

func TestAProjectionCannotSendACommand(t *testing.T) {
	store := memory.New()
	p := start(t, store, newConfig(1))
	p.count(t, "key", "one")
	c := eventstore.NewProjection(store, "impure", p)
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, _ counted) error {
		return eventstore.Tell(ctx, b, p.counters, eventstore.Command{Key: "key"}, count("told"))
	})
	run(t, c)
	awaitStatus(t, c, "a failure", func(s eventstore.Status) bool { return strings.Contains(s.Error, "from a reactor") })
	wantCounting(t, p, 1)
}

// Two instances both apply every event, and one of them gets each twice.
func TestACounterIsFedByEveryPartitionAndCountsEachEventOnce(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner := start(t, store, newConfig(2)), testenv.NewApart().Of(store)
		counters := map[*eventstore.Consumer]eventstore.Counter{}
		for instance := range 2 {
			c := eventstore.NewProjection(corner, "sums", p)
			counters[c] = eventstore.NewCounter(c, "totals").Cached(1 << 20)
			sums := counters[c]
			eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, _ counted) error {
				return errors.Join(sums.Add(ctx, b, "all", 3), sums.Add(ctx, b, "all", -1))
			})
			if instance == 1 {
				c.Intercept(func(source eventstore.Source) eventstore.Source { return repeating{source} })
			}
			run(t, c)
		}
		for round := int64(1); round <= 3; round++ {
			p.countMany(t, keyIn(0), fmt.Sprint(round, "a"), 4)
			p.count(t, keyIn(1), fmt.Sprint(round, "b"))
			for c, counter := range counters {
				check(t, c.Await(t.Context(), eventstore.Offsets{0: 4 * round, 1: round}))
				if sums, err := counter.Sums(t.Context(), "all", "none", "all"); err != nil || sums["all"] != 10*round || sums["none"] != 0 {
					t.Fatalf("after %d events: %v, %v", 5*round, sums, err)
				}
			}
		}
		for c := range counters {
			if verdict := c.Verify(t.Context()); !verdict.OK || verdict.Rows != 2 {
				t.Errorf("%+v", verdict)
			}
		}
	})
}

type repeating struct{ eventstore.Source }

func (r repeating) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return r.Source.Follow(ctx, from, func(events []eventstore.Event) error {
		return errors.Join(receive(slices.Concat(events, events)), receive(events))
	})
}

func TestAListenerThatPanicsIsToldOfAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(1))
		c, _ := newTotals(store, "totals", p, nil)
		var gaps atomic.Int32
		c.Listen(func(change eventstore.Change) {
			if !change.Gap {
				panic("a bug")
			}
			gaps.Add(1)
		})
		run(t, c)
		p.count(t, "key", "one")
		if settle(); gaps.Load() != 1 || c.Status(t.Context()).State != "running" {
			t.Errorf("it was told of %d gaps: %+v", gaps.Load(), c.Status(t.Context()))
		}
	})
}
