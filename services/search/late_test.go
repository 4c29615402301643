package search

import (
	"fmt"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
)

// withChirps returns a world whose log has that many, a thousand to a commit.
func withChirps(t testing.TB, count int) *world {
	w, begun := newWorld(t), time.Now().Add(-time.Hour)
	for first := 0; first < count; first += 1000 {
		author, events := fmt.Sprint("bird", first), []eventstore.Payload{}
		for n := first; n < first+1000; n++ {
			events = append(events, posted(author, fmt.Sprintf("song %d #t%d", n, n%2), begun.Add(time.Duration(n)*time.Millisecond)))
		}
		w.chirps.add(author, events...)
	}
	return w
}

func (w *world) startAndCatchUp() instance {
	i := w.start()
	if err := i.Service.Projections[0].(*index).catchUp(w.t.Context()); err != nil {
		w.t.Fatal(err)
	}
	return i
}

func TestStartedAfter100000ChirpsItFindsTheFirst(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	t.Parallel()
	i := withChirps(t, 100_000).startAndCatchUp()
	i.wantFound("song 0", "song 0 #t0")
	i.wantFound("99999", "song 99999 #t1")
	if got := fmt.Sprint(get[[]trend](i.Client, "/api/search/trending")); got != "[{t0 t0 1000} {t1 t1 1000}]" {
		t.Errorf("the trends are %s; want those of the last %d chirps", got, maxTrendChirps)
	}
}

func BenchmarkIndexOf100000Chirps(b *testing.B) {
	w := withChirps(b, 100_000)
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			w.file += "+"
			w.startAndCatchUp().Stop()
		}
	})
	i := w.startAndCatchUp()
	for name, path := range map[string]string{"rare": chirpsAt("song 0"), "common": chirpsAt("song"), "trends": "/api/search/trending"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				i.Do("GET", path, nil).Want(200)
			}
		})
	}
}
