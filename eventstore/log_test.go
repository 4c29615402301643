package eventstore_test

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"reflect"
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

// One reader tails from the start while two processes write. Another joins halfway, over a socket, and
// replays into the live events.
func TestGuaranteeGapless(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		const writers, each = 16, 20
		config := newConfig(2)
		a, b := start(t, store, config), start(t, store, config)
		server := httptest.NewServer(b.Log)
		defer server.Close()

		var tailed, replayed []eventstore.Event
		var all sync.WaitGroup
		all.Go(func() { tailed = collect(t, a, eventstore.Cursor{}, writers*each) })
		for w := range writers {
			all.Go(func() {
				for i := range each {
					[]process{a, b}[w/2%2].count(t, keyIn(w%2), fmt.Sprint(w, " ", i))
					if w == 0 && i == each/2 {
						all.Go(func() {
							replayed = collect(t, eventstore.Dial(server.URL, config.Name, ""), eventstore.Cursor{}, writers*each)
						})
					}
				}
			})
		}
		all.Wait()

		wantCounting(t, start(t, store, config), writers*each)
		byPartition := func(a, b eventstore.Event) int { return a.Partition - b.Partition }
		slices.SortStableFunc(tailed, byPartition)
		slices.SortStableFunc(replayed, byPartition)
		if !reflect.DeepEqual(tailed, replayed) {
			t.Error("the reader that tailed and the one that replayed saw different sequences")
		}
	})
}

// Time is simulated and stands still, so no poll can help.
func TestAProcessThatWatchesItsPeerLearnsOfCommitsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config := memory.New(), newConfig(1)
		writer, watcher := start(t, store, config), start(t, store, config)
		var seen atomic.Int32
		go watcher.Watch(t.Context(), writer)
		go func() {
			_ = watcher.Follow(t.Context(), eventstore.Cursor{}, func(events []eventstore.Event) error { seen.Add(int32(len(events))); return nil })
		}()
		synctest.Wait()
		_, err := eventstore.Execute(t.Context(), writer.counters, eventstore.Command{Key: "key"}, count("one"))
		if synctest.Wait(); err != nil || seen.Load() != 1 {
			t.Errorf("the watcher's reader has seen %d events (%v)", seen.Load(), err)
		}
	})
}

func TestCommandsThatWaitShareACommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var commits atomic.Int32
		p := start(t, faultyStore{Store: memory.New(), append: func(real func() ([]byte, error)) ([]byte, error) {
			time.Sleep(10 * time.Millisecond) // The bubble's clock moves only once every command waits.
			commits.Add(1)
			return real()
		}}, newConfig(1))

		var all sync.WaitGroup
		for i := range 100 {
			all.Go(func() { p.count(t, "key", fmt.Sprint(i)) })
		}
		all.Wait()
		wantCounting(t, p, 100)
		if commits.Load() > 5 {
			t.Errorf("100 commands took %d commits", commits.Load())
		}
	})
}

func TestASlowCommitIsDeliveredThoughNothingFollowsIt(t *testing.T) {
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config, land := newConfig(1), make(chan struct{})
		ctx, giveUp := context.WithCancel(t.Context())
		writer := start(t, faultyStore{Store: store, append: func(real func() ([]byte, error)) ([]byte, error) {
			giveUp()
			<-land
			return real()
		}}, config)
		reader := start(t, store, config)

		_, err := eventstore.Execute(ctx, writer.counters, eventstore.Command{Key: "key"}, count("slow"))
		close(land)
		if !errors.Is(err, eventstore.ErrOutcomeUnknown) || errors.Is(err, eventstore.ErrUnavailable) {
			t.Errorf("a caller that gave up got %v; want an unknown outcome", err)
		}
		wantCounting(t, reader, 1)
	})
}

func TestAWriteThatFailsAndIsAppliedMakesOneEvent(t *testing.T) {
	for _, when := range []string{"at once", "later"} {
		t.Run(when, func(t *testing.T) {
			testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
				var pending func() ([]byte, error)
				var calls int
				p := start(t, faultyStore{Store: store, append: func(real func() ([]byte, error)) ([]byte, error) {
					if calls++; calls == 1 && when == "later" {
						pending = real
						return nil, errInjected
					} else if calls == 1 {
						_, _ = real()
						return nil, errInjected
					} else if pending != nil {
						_, _ = pending()
					}
					return real()
				}}, newConfig(1))

				// With no command id, only the writer's care keeps this from being counted twice.
				result, err := eventstore.Execute(t.Context(), p.counters, eventstore.Command{Key: "key"}, count("first"))
				if err != nil || result.Answer != 1 {
					t.Fatalf("got %d, %v", result.Answer, err)
				}
				p.count(t, "key", "second")
				wantCounting(t, p, 2)
			})
		})
	}
}

func TestAReaderWaitsForACommitThatIsBrieflyInvisible(t *testing.T) {
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		writer := start(t, store, config)
		for i := range 5 {
			writer.count(t, "key", fmt.Sprint(i))
		}
		start(t, store, config) // It indexes all, so that later processes read from the store.

		var slot, times atomic.Int64
		reader := start(t, faultyStore{Store: store, commits: func(page []eventstore.Commit) ([]eventstore.Commit, error) {
			return slices.DeleteFunc(page, func(c eventstore.Commit) bool { return c.Number == slot.Load() && times.Add(-1) >= 0 }), nil
		}}, config)
		follow := func() (offsets []int64, err error) {
			return offsets, reader.Follow(t.Context(), eventstore.Cursor{}, func(events []eventstore.Event) error {
				for _, e := range events {
					offsets = append(offsets, e.Offset)
				}
				if slices.Contains(offsets, 5) {
					return fmt.Errorf("read %v", offsets)
				}
				return nil
			})
		}
		for _, hidden := range []int64{1, 3, 5} {
			slot.Store(hidden)
			times.Store(3)
			if _, err := follow(); err.Error() != "read [1 2 3 4 5]" || times.Load() >= 0 {
				t.Errorf("with slot %d hidden: %v", hidden, err)
			}
		}

		slot.Store(3)
		times.Store(1 << 30)
		if _, err := follow(); !strings.Contains(err.Error(), "hole at slot 3") {
			t.Errorf("a hole that stays gave %v", err)
		}
	})
}

func TestGuaranteeBoundedAFullQueueRefusesAtOnce(t *testing.T) {
	release := make(chan struct{})
	p := start(t, faultyStore{Store: testenv.SQLite(t)(t, "store"), append: func(real func() ([]byte, error)) ([]byte, error) {
		<-release
		return real()
	}}, newConfig(1))

	var accepted atomic.Int32
	var all sync.WaitGroup
	refused := sync.OnceFunc(func() { close(release) })
	for i := range 2000 {
		all.Go(func() {
			switch _, err := eventstore.Execute(t.Context(), p.counters, eventstore.Command{Key: "key"}, count(fmt.Sprint(i))); {
			case err == nil:
				accepted.Add(1)
			case errors.Is(err, eventstore.ErrBusy):
				refused()
			default:
				t.Error(err)
			}
		})
	}
	all.Wait()
	wantCounting(t, p, int(accepted.Load()))
}

func TestAProcessThatDisagreesWithTheLogRefusesToStart(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(2)
		start(t, store, config)
		if got := start(t, store, eventstore.LogConfig{Name: config.Name}).Partitions(); got != 2 {
			t.Errorf("with no count given, it has %d partitions", got)
		}
		refused := func(config eventstore.LogConfig, want string) {
			if _, err := eventstore.OpenLog(t.Context(), store, config); err == nil || passing(err) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v; want %q", err, want)
			}
		}
		refused(eventstore.LogConfig{Name: config.Name, Partitions: 3}, "it has 2 partitions, not 3")
		refused(newConfig(257), "1 to 256 partitions")

		_, err := store.Append(t.Context(), eventstore.Slot{Log: config.Name, Partition: -1, Number: 2}, []byte(`{"format":3,"partitions":2}`))
		check(t, err)
		refused(config, "format 3")
	})
}

// Stored logs depend on these values.
func TestPartitionOfIsStable(t *testing.T) {
	for key, want := range map[string]int{"wren": 2, "wren/anything": 2, "finch": 1, "robin": 0} {
		if got := eventstore.PartitionOf(key, 4); got != want {
			t.Errorf("%s is in partition %d; want %d", key, got, want)
		}
	}
}
