package timeline_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// A script is a log of one partition whose events the test chooses, timestamps included.
type script []eventstore.Event

func (s *script) add(key string, payload eventstore.Payload) {
	data, _ := json.Marshal(payload)
	*s = append(*s, eventstore.Event{Offset: int64(len(*s) + 1), Type: payload.EventType(), Key: key, Data: data})
}

func (s *script) post(author, uuid string, second int) chirpapi.ChirpPosted {
	posted := chirpapi.ChirpPosted{UserID: author, UUID: uuid, Message: uuid, Timestamp: time.Unix(int64(second), 0).UTC()}
	s.add(chirpapi.Key(author, uuid), posted)
	return posted
}

func (s *script) remove(c chirpapi.ChirpPosted) {
	s.add(chirpapi.Key(c.UserID, c.UUID), chirpapi.ChirpDeleted{UserID: c.UserID, UUID: c.UUID, Timestamp: c.Timestamp})
}

func (s *script) Name() string { return "script" }

func (s *script) Heads(context.Context) (eventstore.Cursor, error) {
	return eventstore.Cursor{Offsets: eventstore.Offsets{0: int64(len(*s))}}, nil
}

func (s *script) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	for events := range slices.Chunk((*s)[from.Offsets[0]:], 50) {
		if err := receive(events); err != nil {
			return err
		}
	}
	<-ctx.Done()
	return ctx.Err()
}

// build applies all likes before any chirp.
func build(t *testing.T, store eventstore.Store, chirps, likes *script) *timeline.Timelines {
	timelines := timeline.New(testenv.NewApart().Of(store), chirps, likes)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	for _, c := range []*eventstore.Consumer{timelines.Counts, timelines.Chirps} {
		if err := c.CreateTables(t.Context()); err != nil {
			t.Fatal(err)
		}
		running.Go(func() { c.Run(t.Context(), nil) })
		testenv.Eventually(t, "the consumer catches up", func() bool { return c.Status(t.Context()).State == "running" })
	}
	return timelines
}

func readAll(t *testing.T, timelines *timeline.Timelines, authors []string, page eventstore.Range) (uuids []string) {
	for {
		chirps, last, err := timelines.Page(t.Context(), authors, page)
		if err != nil || last != "" && len(chirps) != page.Limit || len(chirps) == 0 && uuids != nil {
			t.Fatalf("a page of %d with last %q: %v", len(chirps), last, err)
		}
		for _, c := range chirps {
			uuids = append(uuids, c.UUID)
		}
		if last == "" {
			return uuids
		}
		page = page.Past(last)
	}
}

func TestChirpsThatShareATimestampComeOnceEach(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		var chirps script
		chirps.post("wren", "a", 5)
		chirps.post("wren", "b", 5)
		chirps.post("finch", "c", 5)
		got := readAll(t, build(t, store, &chirps, new(script)), []string{"wren", "finch"}, eventstore.Range{Descending: true, Limit: 1})
		if !slices.Equal(got, []string{"b", "a", "c"}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestOlderChirpsAreReachedPastPagesOfDeletedOnes(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		var chirps script
		chirps.post("wren", "oldest", 0)
		for i := range 130 {
			chirps.remove(chirps.post("wren", fmt.Sprint(i), 1+i))
		}
		chirps.post("wren", "newest", 200)
		got := readAll(t, build(t, store, &chirps, new(script)), []string{"wren"}, eventstore.Range{Descending: true, Limit: 20})
		if !slices.Equal(got, []string{"newest", "oldest"}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestACountThatComesBeforeItsChirp(t *testing.T) {
	var chirps, likes script
	chirps.post("wren", "a", 1)
	likes.add("wren/a", likeapi.ChirpLiked{LikerID: "finch", Likes: 1})
	likes.add("wren/a", likeapi.ChirpLiked{LikerID: "robin", Likes: 2})
	likes.add("wren/a", likeapi.ChirpUnliked{LikerID: "finch", Likes: 1})
	timelines := build(t, testenv.SQLite(t)(t, "store"), &chirps, &likes)
	for reader, liked := range map[string]bool{"robin": true, "finch": false} {
		page, _, err := timelines.Page(t.Context(), []string{"wren"}, eventstore.Range{Limit: 1})
		if err == nil {
			err = timelines.Fill(t.Context(), reader, page)
		}
		if err != nil || page[0].Likes != 1 || page[0].LikesOffset != 3 || *page[0].Liked != liked {
			t.Errorf("%s sees %+v, %v", reader, page, err)
		}
	}
}

func TestMergingEqualsSorting(t *testing.T) {
	store := testenv.SQLite(t)(t, "store")
	for seed := range uint64(5) {
		dice := rand.New(rand.NewPCG(seed, 0))
		var chirps script
		var kept []chirpapi.ChirpPosted
		authors := []string{"a", "b", "c", "d", "e", "f", "g", "silent"}
		for i := range 120 {
			if c := chirps.post(authors[dice.IntN(1+dice.IntN(7))], fmt.Sprintf("%03d", i), dice.IntN(40)); dice.IntN(4) == 0 {
				chirps.remove(c)
			} else {
				kept = append(kept, c)
			}
		}
		slices.SortFunc(kept, func(a, b chirpapi.ChirpPosted) int {
			return cmp.Or(a.Timestamp.Compare(b.Timestamp), cmp.Compare(a.UserID, b.UserID), cmp.Compare(a.UUID, b.UUID))
		})
		var newestFirst, since []string
		for _, c := range kept {
			if newestFirst = slices.Insert(newestFirst, 0, c.UUID); c.Timestamp.Unix() >= 20 {
				since = append(since, c.UUID)
			}
		}
		timelines := build(t, store, &chirps, new(script))
		if got := readAll(t, timelines, authors, eventstore.Range{Descending: true, Limit: 3 + dice.IntN(30)}); !slices.Equal(got, newestFirst) {
			t.Errorf("seed %d: got %q; want %q", seed, got, newestFirst)
		}
		if got := readAll(t, timelines, authors, timeline.Since(time.Unix(20, 0))); !slices.Equal(got, since) {
			t.Errorf("seed %d: got %q since a time; want %q", seed, got, since)
		}
	}
}
