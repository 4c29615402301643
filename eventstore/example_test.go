package eventstore_test

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/sqlite"
)

// Booked is an event. It carries the total, so that consumers need not count.
type Booked struct {
	Guest string `json:"guest"`
	Taken int    `json:"taken"`
}

func (Booked) EventType() string { return "Booked" }

// The state of a boat is how many of its two seats are taken.
var boat = eventstore.Entity[int]{
	Events: []eventstore.Payload{Booked{}},
	Apply:  func(_ int, event eventstore.Payload) int { return event.(Booked).Taken },
}

func book(guest string) eventstore.Decision[int, int] {
	return func(taken int) (int, []eventstore.Payload, error) {
		if taken == 2 {
			return 0, nil, eventstore.Reject("full", "the boat is full")
		}
		return taken + 1, []eventstore.Payload{Booked{Guest: guest, Taken: taken + 1}}, nil
	}
}

// A command that is sent twice takes effect once.
func Example() {
	ctx := context.Background()
	_, log, closeAll := openExample(ctx)
	defer closeAll()
	boats := eventstore.NewEntities(log, boat)

	for _, guest := range []string{"wren", "wren", "finch", "robin"} {
		cmd := eventstore.Command{Key: "dinghy", ID: "booking of " + guest}
		if result, err := eventstore.Execute(ctx, boats, cmd, book(guest)); err != nil {
			fmt.Println(guest, "is refused:", err)
		} else {
			fmt.Println(guest, "has seat", result.Answer)
		}
	}
	// Output:
	// wren has seat 1
	// wren has seat 1
	// finch has seat 2
	// robin is refused: the boat is full
}

// A consumer keeps a table of each guest's boats, and a reader waits for its own write.
func ExampleConsumer() {
	ctx, stop := context.WithCancel(context.Background())
	store, log, closeAll := openExample(ctx)
	defer closeAll()
	defer stop()

	consumer := eventstore.NewConsumer(store, "trips", log)
	trips := eventstore.NewTable[int](consumer, "trips") // guest, boat
	eventstore.On(consumer, func(_ context.Context, b *eventstore.Batch, e Booked) error {
		return trips.Put(b, e.Guest, b.Event.Key, e.Taken)
	})
	go consumer.Run(ctx, nil)

	result := must(eventstore.Execute(ctx, eventstore.NewEntities(log, boat), eventstore.Command{Key: "dinghy"}, book("wren")))
	if err := consumer.Await(ctx, eventstore.Offsets{result.Partition: result.Offset}); err != nil {
		panic(err)
	}
	for _, trip := range must(trips.Scan(ctx, "wren", eventstore.Range{Limit: 10})) {
		fmt.Println(trip.Key, "has seat", trip.Value, "in the", trip.Sort)
	}
	fmt.Println("verified:", consumer.Verify(ctx).OK)
	// Output:
	// wren has seat 1 in the dinghy
	// verified: true
}

// A reader in another process keeps its own cursor, and resumes from it.
func ExampleSubscribe() {
	ctx := context.Background()
	_, log, closeAll := openExample(ctx)
	defer closeAll()
	boats := eventstore.NewEntities(log, boat)
	server := httptest.NewServer(log)
	defer server.Close()

	var cursor eventstore.Cursor
	enough := errors.New("enough")
	for _, guest := range []string{"wren", "finch"} {
		must(eventstore.Execute(ctx, boats, eventstore.Command{Key: "dinghy"}, book(guest)))

		_ = eventstore.Subscribe(ctx, eventstore.Dial(server.URL, "boats", ""), cursor, func(events []eventstore.Event) error {
			for _, e := range events {
				fmt.Println(e.Offset, e.Type, string(e.Data))
			}
			cursor.Advance(events)
			return enough
		})
	}
	// Output:
	// 1 Booked {"guest":"wren","taken":1}
	// 2 Booked {"guest":"finch","taken":2}
}

func openExample(ctx context.Context) (eventstore.Store, *eventstore.Log, func()) {
	folder := must(os.MkdirTemp("", "example"))
	store := must(sqlite.Open(ctx, filepath.Join(folder, "boats.db")))
	log := must(eventstore.OpenLog(ctx, store, eventstore.LogConfig{Name: "boats"}))
	return store, log, func() {
		log.Close()
		_ = errors.Join(store.Close(), os.RemoveAll(folder))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
