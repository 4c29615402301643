// Relay copies a log to NATS JetStream, on subjects such as chirper.like.ChirpLiked.
//
//	nats-server --jetstream &
//	export CHIRPER_TOKEN=$(chirper token --scope streams)
//	go run -C examples/nats ./relay
//
// It stores its offsets after each batch, so one that is killed publishes that batch again. JetStream
// drops the repeats, because a message's id is its event's. It remembers an id only for the window,
// though: a relay that stays down for longer may double that one batch, of at most 512 events.
//
// With its offsets it stores the last ids, so it notices when the log is restored from a backup. It then
// stops, since it can't take back the messages of events that were lost.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/chirper/chirper/eventstore"
)

var (
	gateway = flag.String("url", "http://127.0.0.1:9000", "the gateway")
	name    = flag.String("log", "like", "the log to relay")
	server  = flag.String("nats", nats.DefaultURL, "the NATS server")
	file    = flag.String("offsets", "", "the file for the offsets (default LOG.offsets)")
	window  = flag.Duration("window", time.Hour, "how long JetStream remembers ids, which it holds in memory")
)

func main() {
	flag.Parse()
	*file = cmp.Or(*file, *name+".offsets")
	err := run(context.Background())
	if eventstore.LostHistory(err) {
		log.Fatalf("%v\nJetStream has messages of events that the log has lost. To go on, delete %s: the whole log is then "+
			"published again, and what was first published more than %v ago is doubled.", err, *file, *window)
	}
	log.Fatal(err)
}

func run(ctx context.Context) error {
	conn, err := nats.Connect(*server)
	if err != nil {
		return fmt.Errorf("%w: check -nats", err)
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	config := jetstream.StreamConfig{Name: "CHIRPER", Subjects: []string{"chirper.>"}, Duplicates: *window, MaxAge: max(*window, 7*24*time.Hour)}
	if _, err := js.CreateOrUpdateStream(ctx, config); err != nil {
		return fmt.Errorf("create the stream, which needs nats-server --jetstream: %w", err)
	}
	cursor, err := load()
	if err != nil {
		return fmt.Errorf("read %s: %w", *file, err)
	}

	log.Printf("relaying the %s log to the subjects chirper.%[1]s.*", *name)
	source := eventstore.Dial(*gateway, *name, os.Getenv("CHIRPER_TOKEN"))
	return eventstore.Subscribe(ctx, source, cursor, func(events []eventstore.Event) error {
		for _, e := range events {
			data, err := json.Marshal(e)
			if err != nil {
				return err
			}
			// Waiting for each acknowledgement keeps a partition's events in order.
			if _, err := js.Publish(ctx, "chirper."+*name+"."+e.Type, data, jetstream.WithMsgID(e.ID)); err != nil {
				return err
			}
		}
		cursor.Advance(events)
		return store(cursor)
	})
}

func load() (cursor eventstore.Cursor, err error) {
	content, err := os.ReadFile(*file)
	if errors.Is(err, fs.ErrNotExist) {
		return cursor, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &cursor)
	}
	return cursor, err
}

// store renames, so that a kill leaves the old offsets or the new, and never half of them.
func store(cursor eventstore.Cursor) error {
	content, err := json.Marshal(cursor)
	if err != nil {
		return err
	}
	if err := os.WriteFile(*file+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(*file+".new", *file)
}
