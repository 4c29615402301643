package eventstore_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestAnErasureGoesOnAfterACrashAtAnyWrite(t *testing.T) {
	setHashed(t, 1)
	for survives, crashed := int64(0), true; crashed; survives++ {
		synctest.Test(t, func(t *testing.T) {
			store, config := memory.New(), newConfig(1)
			s := openShelf(t, store, config).idle()
			for n, key := range []string{"wren", "finch", "wren", "robin", "wren"} { // One at a time, so that each run makes the same writes.
				text := strings.Repeat(strings.ToUpper(key), 1000)
				_, err := eventstore.Execute(t.Context(), s.diaries, eventstore.Command{Key: key, ID: fmt.Sprint(n)}, write(text))
				check(t, err)
			}
			settle()
			if copies := copiesIn(t, store, config.Name, "WREN"); copies["state"] == 0 || copies["receipt"] == 0 {
				t.Fatalf("the text is only in %v", copies)
			}
			s.burn(t, "wren")
			s.burn(t, "robin")
			openShelf(t, store, config).Close() // This completes the index.

			var writes atomic.Int64
			var unscrubbed atomic.Bool
			watch := func(what string, write func() error) error {
				if what != "offsets" {
					unscrubbed.Store(what != "scrub")
				}
				return write()
			}
			dying := openShelf(t, guarded{store, func(what string, write func() error) error {
				if writes.Add(1) > survives {
					return errInjected
				}
				return watch(what, write)
			}}, config)
			settle()
			dying.Close()
			crashed = writes.Load() > survives

			openShelf(t, guarded{store, watch}, config)
			settle()
			wantNoCopy(t, store, config.Name, "WREN")
			wantNoCopy(t, store, config.Name, "ROBIN")
			if unscrubbed.Load() || len(copiesIn(t, store, config.Name, "FINCH")) != 2 {
				t.Errorf("after a crash at write %d the store is not scrubbed, or lacks another diary", survives+1)
			}
		})
	}
}

func TestAProcessThatWasFrozenCannotPutErasedTextBack(t *testing.T) {
	setHashed(t, 20)
	synctest.Test(t, func(t *testing.T) {
		store, config, thaw := memory.New(), newConfig(1), make(chan struct{})
		var late atomic.Int64
		frozen := openShelf(t, guarded{store, func(what string, write func() error) error {
			if what == index.Name {
				<-thaw
				late.Add(1)
			}
			return write()
		}}, config)
		frozen.fill(t, 0, longDiary, "wren")
		settle()

		s := openShelf(t, store, config)
		s.burn(t, "wren")
		check(t, eventstore.AwaitErasure(t.Context(), s.Log))
		close(thaw)
		if settle(); late.Load() < 3 {
			t.Errorf("%d writes came late; want records, outcomes and a snapshot", late.Load())
		}
		wantNoCopy(t, store, config.Name, "WREN")
	})
}

func TestTwoErasuresOfOneCommitDoNotUndoEachOther(t *testing.T) {
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		s := openShelf(t, store, config).idle()
		s.fill(t, 0, 20, "wren", "finch")
		s.burn(t, "wren")

		// The slow process has read a commit, and knows of one erasure. Then both are carried out.
		var once sync.Once
		slow := openShelf(t, guarded{eventstore.Erasing(store), func(what string, write func() error) error {
			if what == "replace" {
				once.Do(func() {
					s.burn(t, "finch")
					check(t, eventstore.AwaitErasure(t.Context(), s.Log))
				})
			}
			return write()
		}}, config).idle()
		check(t, eventstore.AwaitErasure(t.Context(), slow.Log))
		wantNoCopy(t, store, config.Name, "WREN")
		wantNoCopy(t, store, config.Name, "FINCH")
	})
}

func TestExecuteEachReachesEveryEntityOfAGroupOnceAcrossFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const members = 600
		store, config := memory.New(), newConfig(2)
		s := openShelf(t, store, config)
		keys := []string{"wren", "wrens/1", "finch/1"}
		for n := range members {
			keys = append(keys, fmt.Sprint("wren/", n))
		}
		s.fill(t, 0, 1, keys...)
		s.fill(t, 1, 2, keys...)

		var decided atomic.Int64
		each := func(ctx context.Context, s shelf) error {
			return eventstore.ExecuteEach(ctx, s.diaries, "wren", "last page", func(d diary) (string, []eventstore.Payload, error) {
				if decided.Add(1) == members-10 {
					return "", nil, errInjected
				}
				return write("the end")(d)
			})
		}
		if err := each(t.Context(), s); err == nil {
			t.Fatal("the failure was not reported")
		}
		s.Close()
		s = openShelf(t, store, config)
		check(t, each(t.Context(), s))
		s.fill(t, 0, 2, "wren/late")
		check(t, each(t.Context(), s))
		for i, key := range append(keys, "wren/late") {
			if pages := s.read(t, key).Pages; pages != 2+min(i/3, 1) {
				t.Fatalf("%s has %d pages", key, pages)
			}
		}
	})
}

// BenchmarkErase is the time to erase one small entity of a large group, each of which has a commit of its own.
func BenchmarkErase(b *testing.B) {
	s := openShelf(b, testenv.SQLite(b)(b, "store"), newConfig(1))
	for n := range b.N {
		if err := s.write(b.Context(), fmt.Sprint("wren/", n), 0); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	b.ResetTimer()
	if err := eventstore.ExecuteEach(b.Context(), s.diaries, "wren", "burn", burn); err != nil {
		b.Fatal(err)
	}
	if err := eventstore.AwaitErasure(b.Context(), s.Log); err != nil {
		b.Fatal(err)
	}
}
