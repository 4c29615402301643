package eventstore_test

import (
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
)

// These benchmarks have no database, so they show the library's own share of "chirper bench log" and "replay".

// countAtOnce has 512 writers each keep to one entity, for n commands in all.
func countAtOnce(b *testing.B, store eventstore.Store, config eventstore.LogConfig, n int) {
	const writers = 512
	log, err := eventstore.OpenLog(b.Context(), store, config)
	if err != nil {
		b.Fatal(err)
	}
	defer log.Close()
	counters, text := eventstore.NewEntities(log, counter), strings.Repeat("some words ", 18)
	var all sync.WaitGroup
	for writer := range writers {
		all.Go(func() {
			key := fmt.Sprintf("writer/%036d", writer)
			for i := writer; i < n; i += writers {
				cmd := eventstore.Command{Key: key, ID: fmt.Sprintf("%046d", i), Request: key}
				if _, err := eventstore.Execute(b.Context(), counters, cmd, count(text)); err != nil {
					b.Error(err)
				}
			}
		})
	}
	all.Wait()
}

func BenchmarkExecute(b *testing.B) {
	b.ReportAllocs()
	countAtOnce(b, memory.New(), newConfig(4), b.N)
}

func BenchmarkReplay(b *testing.B) {
	const events = 100_000
	store, config := memory.New(), newConfig(4)
	countAtOnce(b, store, config, events)
	log, err := eventstore.OpenLog(b.Context(), store, config)
	if err != nil {
		b.Fatal(err)
	}
	defer log.Close()
	server := httptest.NewServer(log)
	defer server.Close()
	b.ReportAllocs()
	for b.Loop() {
		left := events
		err := eventstore.Dial(server.URL, config.Name, "").Follow(b.Context(), eventstore.Cursor{}, func(batch []eventstore.Event) error {
			if left -= len(batch); left == 0 {
				return io.EOF
			}
			return nil
		})
		if !errors.Is(err, io.EOF) {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*events), "ns/event")
}
