// This program counts the likes that each author has received, and prints up to 100 totals as they change.
//
//	export CHIRPER_TOKEN=$(chirper token --scope streams)
//	go run ./examples/go
//
// Kill it at any moment and run it again. It may get some events a second time, but each row holds
// the offset of the last event that it includes, so none is counted twice. If the like log is restored
// from a backup, the projection says so and counts again from the first event.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/sqlite"
	"github.com/chirper/chirper/services/like/likeapi"
)

func main() {
	url := flag.String("url", "http://127.0.0.1:9000", "the gateway")
	file := flag.String("db", "received.db", "the file for the totals and the offsets")
	flag.Parse()
	log.Fatal(run(context.Background(), eventstore.Dial(*url, likeapi.Log, os.Getenv("CHIRPER_TOKEN")), *file))
}

func run(ctx context.Context, likes eventstore.Source, file string) error {
	// A consumer retries for ever, so find a wrong address or token first.
	if _, err := likes.Heads(ctx); err != nil {
		return fmt.Errorf("%w: check -url and CHIRPER_TOKEN", err)
	}
	store, err := sqlite.Open(ctx, file)
	if err != nil {
		return err
	}
	defer store.Close()

	// A row must be fed by one partition. All likes of one author's chirps share one.
	projection := eventstore.NewProjection(store, "received", likes)
	received := eventstore.NewTable[int](projection, "received")
	eventstore.On(projection, func(ctx context.Context, b *eventstore.Batch, e likeapi.ChirpLiked) error {
		return received.Update(ctx, b, "authors", e.UserID, func(n int) int { return n + 1 })
	})
	eventstore.On(projection, func(ctx context.Context, b *eventstore.Batch, e likeapi.ChirpUnliked) error {
		return received.Update(ctx, b, "authors", e.UserID, func(n int) int { return n - 1 })
	})
	if err := projection.CreateTables(ctx); err != nil {
		return err
	}
	go projection.Run(ctx, nil)

	for shown := ""; ; time.Sleep(250 * time.Millisecond) {
		rows, err := received.Scan(ctx, "authors", eventstore.Range{Limit: 100})
		if err != nil {
			return err
		}
		var totals []string
		for _, row := range rows {
			totals = append(totals, fmt.Sprintf("%s=%d", row.Sort, row.Value))
		}
		if line := strings.Join(totals, " "); line != shown {
			fmt.Println(line)
			shown = line
		}
	}
}
