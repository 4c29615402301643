package timeline_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/fair"
	"github.com/chirper/chirper/kit/timeline"
)

// A watched store counts the timelines that are read, and can make those reads hang.
type watched struct {
	eventstore.Store
	keys, hanging atomic.Int32
	hang          atomic.Bool
}

func (w *watched) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	if w.keys.Add(int32(len(keys))); w.hang.Load() && len(keys) > 100 {
		w.hanging.Add(1)
		defer w.hanging.Add(-1)
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return w.Store.Scan(ctx, table, keys, r)
}

func named(prefix string, n int) (authors []string) {
	for i := range n {
		authors = append(authors, fmt.Sprint(prefix, i))
	}
	return authors
}

// wide has 600 authors, of whom the first post far more than is cached. It returns the chirps, one a second.
func wide(t *testing.T) (_ *timeline.Timelines, _ *watched, authors, oldestFirst []string) {
	var chirps script
	store, dice, authors := &watched{Store: memory.New()}, rand.New(rand.NewPCG(1, 2)), named("bird", 600)
	for second := range 1500 {
		oldestFirst = append(oldestFirst, chirps.post(authors[dice.IntN(1+dice.IntN(1+dice.IntN(600)))], fmt.Sprint(second), second).UUID)
	}
	return build(t, store, &chirps, new(script)), store, authors, oldestFirst
}

func TestTheSecondPageOfAWideFeedReadsFewTimelines(t *testing.T) {
	timelines, store, authors, want := wide(t)
	page := eventstore.Range{Descending: true, Limit: 20}
	_, last, _ := timelines.Page(t.Context(), authors, page)
	for name, r := range map[string]eventstore.Range{"page 2": page.Past(last), "recent history": timeline.Since(time.Unix(1460, 0))} {
		store.keys.Store(0)
		if chirps, _, err := timelines.Page(t.Context(), authors, r); len(chirps) < 20 || store.keys.Load() > 20 {
			t.Errorf("%s has %d chirps, and read %d timelines: %v", name, len(chirps), store.keys.Load(), err)
		}
	}

	if got := readAll(t, timelines, authors, timeline.Since(time.Unix(700, 0))); !slices.Equal(got, want[700:]) {
		t.Errorf("since a time, got %q", got)
	}
	if slices.Reverse(want); !slices.Equal(readAll(t, timelines, authors, eventstore.Range{Descending: true, Limit: 70}), want) {
		t.Error("the pages are not all chirps, newest first")
	}
}

func inBubble(test func(*testing.T)) func(*testing.T) {
	return func(t *testing.T) { synctest.Test(t, test) }
}

func TestWideReadsTakeTurnsAndStopWhenTheirCallerHasGone(t *testing.T) {
	for name, c := range map[string]struct {
		atOnce int32
		read   func(context.Context, *timeline.Timelines, []string)
	}{
		"pages": {4, func(ctx context.Context, timelines *timeline.Timelines, authors []string) {
			_, _, _ = timelines.Page(ctx, authors, eventstore.Range{Descending: true, Limit: 20})
		}},
		"histories": {8, func(ctx context.Context, timelines *timeline.Timelines, authors []string) {
			_ = timelines.SendHistory(ctx, nil, "", accounts.Screen.Sees, authors, time.Time{})
		}},
	} {
		t.Run(name, inBubble(func(t *testing.T) {
			store := &watched{Store: memory.New()}
			timelines := build(t, store, new(script), new(script))
			store.hang.Store(true)
			ctx, hangUp := context.WithCancel(t.Context())
			var all sync.WaitGroup
			read := func(client string, n int) int32 {
				for i := range n {
					all.Go(func() { c.read(fair.WithClient(ctx, client), timelines, named(fmt.Sprint(client, i, "_"), 300)) })
				}
				synctest.Wait()
				return store.hanging.Load()
			}
			if one, both := read("careless", 20), read("other", 1); one != c.atOnce || both != one+1 {
				t.Errorf("one client has %d reads in the store, and with another's there are %d", one, both)
			}
			hangUp()
			all.Wait()
			if synctest.Wait(); store.hanging.Load() > 0 {
				t.Errorf("%d reads go on for nobody", store.hanging.Load())
				time.Sleep(time.Minute)
			}
		}))
	}
}

func TestOneClientCannotWatchAnyNumberOfAuthors(t *testing.T) {
	timelines, authors := build(t, memory.New(), new(script), new(script)), named("bird", 5000)
	watch := func(client string) (*timeline.Stream, error) {
		stream := timelines.NewStream(nil, "", accounts.Screen.Sees)
		t.Cleanup(stream.Close)
		return stream, stream.WatchFairly(fair.WithClient(t.Context(), client), authors...)
	}
	var last *timeline.Stream
	for range 200 {
		var err error
		if last, err = watch("careless"); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := watch("careless"); !kit.Overloaded.Is(err) {
		t.Errorf("one stream too many got %v", err)
	}
	other, err := watch("other")
	if err != nil {
		t.Errorf("another client got %v", err)
	}
	other.Close()
	last.Close()
	if _, err := watch("careless"); err != nil {
		t.Errorf("after closing one, got %v", err)
	}
}
