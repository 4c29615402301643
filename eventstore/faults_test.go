package eventstore_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestAHandlersPanicIsAFailingEventThatCanBeSkipped(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, logged := start(t, store, newConfig(1)), captureLog(t)
		for _, key := range []string{"good", "bad", "behind"} {
			p.count(t, key, key)
		}
		v := newView(store, p, testenv.NewApart())
		eventstore.On(v.Consumer, func(_ context.Context, _ *eventstore.Batch, e counted) error {
			if e.By == "bad" {
				panic("a bug")
			}
			return nil
		})
		run(t, v.Consumer)
		s := awaitStatus(t, v.Consumer, "the failure", func(s eventstore.Status) bool { return s.State == "failing" })
		if s.Error != "Counted at offset 0:2: panic: a bug" || !strings.Contains(logged(), "faults_test.go") {
			t.Errorf("the error is %q, and the log has %s", s.Error, logged())
		}
		check(t, v.Skip(t.Context()))
		catchUp(t, v.Consumer)
		v.wantTotal(t, "behind", 1)
	})
}

// The state is a map, so a panic can leave it half changed.
func TestAPanicInAnEntityFailsOnlyItsCommand(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		type state = map[string]bool
		sets := eventstore.NewEntities(start(t, store, newConfig(1)).Log, eventstore.Entity[state]{
			Events: counter.Events,
			Apply: func(s state, e eventstore.Payload) state {
				if s == nil {
					s = state{}
				}
				if s[e.(counted).By] = true; s["apply"] {
					panic("a bug")
				}
				return s
			},
		})
		add := func(name string) (int, error) {
			result, err := eventstore.Execute(t.Context(), sets, eventstore.Command{Key: "key"}, func(s state) (int, []eventstore.Payload, error) {
				if name == "decision" {
					s[name] = true
					panic("a bug")
				}
				return len(s) + 1, []eventstore.Payload{counted{By: name}}, nil
			})
			return result.Answer, err
		}
		for i, bad := range []string{"decision", "apply"} {
			if size, err := add(fmt.Sprint("good", i)); err != nil || size != i+1 {
				t.Errorf("before a panic in %s: %d, %v", bad, size, err)
			}
			if _, err := add(bad); err == nil || passing(err) || !strings.Contains(err.Error(), "panic: a bug") {
				t.Errorf("a panic in %s gave %v", bad, err)
			}
		}
		if _, err := eventstore.Read(t.Context(), sets, "key", func(state) int { panic("a bug") }); err == nil {
			t.Error("a panic in a view gave no error")
		}
		if size, err := add("last"); err != nil || size != 3 {
			t.Errorf("after the panics: %d, %v", size, err)
		}
	})
}

// newTotal has one row for the events of all partitions, which is a mistake.
func newTotal(store eventstore.Store, source eventstore.Source, write string) *eventstore.Consumer {
	c := eventstore.NewConsumer(store, "total", source)
	table := eventstore.NewTable[int](c, "totals")
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e counted) error {
		if write == "Put" {
			return table.Put(b, "all", "", e.Total)
		}
		return table.Update(ctx, b, "all", "", func(n int) int { return n + 1 })
	})
	return c
}

func TestARowThatTwoPartitionsFeedIsALoudError(t *testing.T) {
	for _, write := range []string{"Put", "Update", "Update after a restart"} {
		t.Run(write, func(t *testing.T) {
			testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
				p, corner := start(t, store, newConfig(2)), testenv.NewApart().Of(store)
				p.countMany(t, keyIn(0), "a", 4)
				c := newTotal(corner, p, write)
				stop := run(t, c)
				catchUp(t, c)
				if write == "Update after a restart" {
					stop()
					c = newTotal(corner, p, write)
					run(t, c)
				}
				p.count(t, keyIn(1), "b")
				s := awaitStatus(t, c, "a failure", func(s eventstore.Status) bool { return s.State != "catching-up" })
				if !strings.Contains(s.Error, "table totals") || !strings.Contains(s.Error, "partitions 0 and 1") {
					t.Errorf("%+v", s)
				}
			})
		})
	}
}

func TestARowFromTwoPartitionsGoesOnFailingHoweverManyRowsFollow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(2))
		c := eventstore.NewProjection(store, "names", p)
		table := eventstore.NewTable[string](c, "names")
		eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e counted) error {
			return table.Put(b, e.By, "", b.Event.Key)
		})
		run(t, c)
		for partition := range 2 {
			p.count(t, keyIn(partition), "shared")
			settle()
		}
		p.countMany(t, keyIn(0), "a", 600)
		p.countMany(t, keyIn(0), "b", 600)
		if settle(); c.Status(t.Context()).State != "failing" {
			t.Errorf("%+v", c.Status(t.Context()))
		}
	})
}

// No process sees both writes, so only a fold of the whole log can tell.
func TestVerifyFindsARowThatTwoPartitionsPut(t *testing.T) {
	store := memory.New()
	p := start(t, store, newConfig(2))
	var c *eventstore.Consumer
	for partition, events := range []int{4, 1} {
		p.countMany(t, keyIn(partition), "", events)
		c = newTotal(store, p, "Put")
		stop := run(t, c)
		catchUp(t, c)
		stop()
	}
	if verdict := c.Verify(t.Context()); verdict.OK || !strings.Contains(verdict.Problems[0], "table totals is written from partitions 0 and 1") {
		t.Errorf("%+v", verdict)
	}
}

// The handler picks the second row by the first one's value, so only a run on the real rows knows which keys change.
func TestACachedRowThatUpdateDerivesIsNeverStaleOnAnotherInstance(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner, turn := start(t, store, newConfig(1)), testenv.NewApart().Of(store), make(chan struct{}, 1)
		instance := func(owner bool) (*eventstore.Consumer, *eventstore.Table[int]) {
			c := eventstore.NewConsumer(corner, "levels", p)
			table := eventstore.NewTable[int](c, "totals").Cached(1 << 20)
			eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, _ counted) error {
				if !owner {
					<-turn // It comes to each event after the owner has stored the rows.
				}
				var total int
				err := table.Update(ctx, b, "count", "", func(n int) int { total = n + 1; return total })
				if total >= 2 {
					err = errors.Join(err, table.Put(b, "from the second on", "", total))
				}
				return err
			})
			runOwning(t, c, func(int) bool { return owner })
			return c, table
		}
		owner, _ := instance(true)
		other, table := instance(false)
		for n := 1; n <= 6; n++ {
			p.count(t, "key", fmt.Sprint(n))
			check(t, owner.Await(t.Context(), eventstore.Offsets{0: int64(n)}))
			turn <- struct{}{}
			check(t, other.Await(t.Context(), eventstore.Offsets{0: int64(n)}))
			rows, err := table.Lookup(t.Context(), "count", "from the second on")
			if err != nil || rows["count"].Value != n || n >= 2 && rows["from the second on"].Value != n {
				t.Fatalf("after %d events the other instance reads %v, %v", n, rows, err)
			}
		}
	})
}

// small is a store that takes a second to refuse a value above 64 KiB, as if it had timed out.
type small struct {
	eventstore.Store
	refused *atomic.Int32
}

func (s small) refuses(value []byte) bool {
	if len(value) > 64<<10 {
		s.refused.Add(1)
		time.Sleep(time.Second)
	}
	return len(value) > 64<<10
}

func (s small) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	if s.refuses(data) {
		return nil, errInjected
	}
	return s.Store.Append(ctx, slot, data)
}

func (s small) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	for _, row := range rows {
		if s.refuses(row.Value) {
			return errInjected
		}
	}
	return s.Store.Put(ctx, table, rows)
}

// Time is simulated, so it passes only while something waits for the store.
func TestACommitThatTheStoreRefusesHarmsOnlyItsEntity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, small{memory.New(), new(atomic.Int32)}, newConfig(1))
		failures := make(chan error, 2)
		for _, size := range []int{100 << 10, 20 << 20} {
			go func() {
				_, err := eventstore.Execute(t.Context(), p.counters, eventstore.Command{Key: "large"}, count(strings.Repeat("x", size)))
				failures <- err
			}()
		}
		synctest.Wait()
		begun := time.Now()
		if _, err := eventstore.Execute(t.Context(), p.counters, eventstore.Command{Key: "other"}, count("other")); err != nil || time.Since(begun) > time.Second {
			t.Errorf("another entity's command took %s and gave %v", time.Since(begun), err)
		}
		if first, second := <-failures, <-failures; first == nil || second == nil || passing(first) == passing(second) {
			t.Errorf("got %v and %v; want an unknown outcome, and a clear refusal of the largest", first, second)
		}
		wantCounting(t, p, 1)
	})
}

func TestASnapshotThatTheStoreRefusesHarmsNoCommand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config := small{memory.New(), new(atomic.Int32)}, newConfig(1)
		texts := eventstore.Entity[string]{Events: counter.Events, Apply: func(s string, e eventstore.Payload) string { return s + e.(counted).By }}
		for restart := range 2 {
			p := start(t, store, config)
			entities, begun := eventstore.NewEntities(p.Log, texts), time.Now()
			for i := range 40 {
				result, err := eventstore.Execute(t.Context(), entities, eventstore.Command{Key: "large", ID: fmt.Sprint(i)}, func(s string) (int, []eventstore.Payload, error) {
					return len(s), []eventstore.Payload{counted{By: strings.Repeat("x", 10<<10)}}, nil
				})
				if err != nil || result.Answer != i*10<<10 || time.Since(begun) > 0 {
					t.Fatalf("after %d restarts, command %d gave %d, %v after %s", restart, i, result.Answer, err, time.Since(begun))
				}
			}
			p.Close()
		}
		if store.refused.Load() == 0 {
			t.Error("no snapshot was too large")
		}
	})
}

// slowScans takes a second for each page of an entity's history.
type slowScans struct{ eventstore.Store }

func (s slowScans) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	time.Sleep(time.Second)
	return s.Store.Scan(ctx, table, keys, r)
}

func TestAnEntityWithALongHistoryAndNoSnapshotDoesNotHoldUpOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config := memory.New(), newConfig(1)
		writer := start(t, store, config)
		for round := range 9 {
			writer.countMany(t, "long", fmt.Sprint(round, " "), 500)
		}
		writer.Close()

		entity := counter
		entity.Version++
		counters, long := eventstore.NewEntities(start(t, slowScans{store}, config).Log, entity), make(chan int)
		go func() {
			result, _ := eventstore.Execute(t.Context(), counters, eventstore.Command{Key: "long"}, count("last"))
			long <- result.Answer
		}()
		synctest.Wait()
		begun := time.Now()
		if _, err := eventstore.Execute(t.Context(), counters, eventstore.Command{Key: "other"}, count("other")); err != nil || time.Since(begun) > 2*time.Second {
			t.Errorf("another entity's command took %s and gave %v", time.Since(begun), err)
		}
		if total := <-long; total != 4501 {
			t.Errorf("the long one reached %d", total)
		}
	})
}

func TestAReadDoesNotWaitForACommitInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var slow atomic.Bool
		p := start(t, faultyStore{Store: memory.New(), append: func(real func() ([]byte, error)) ([]byte, error) {
			if slow.Load() {
				time.Sleep(time.Second)
			}
			return real()
		}}, newConfig(1))
		p.count(t, "key", "acknowledged")
		slow.Store(true)
		done := make(chan int)
		go func() { done <- p.count(t, "key", "in flight") }()
		synctest.Wait()
		begun := time.Now()
		if total := p.total(t, "key"); total != 1 || time.Since(begun) > 0 {
			t.Errorf("read %d after %s; want 1 at once", total, time.Since(begun))
		}
		if want := <-done; p.total(t, "key") != want {
			t.Errorf("a read after the commit does not show %d", want)
		}
	})
}
