// Worker prints the events that the relay has published. Run several, and they share the work as a
// queue group: each event goes to one of them.
//
//	go run -C examples/nats ./worker
//
// An event that a worker dies with goes to another, so the work must be safe to repeat. Sharing also
// gives up the order within a partition.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

func main() {
	server := flag.String("nats", nats.DefaultURL, "the NATS server")
	flag.Parse()
	log.Fatal(run(context.Background(), *server))
}

func run(ctx context.Context, server string) error {
	conn, err := nats.Connect(server, nats.MaxReconnects(-1))
	if err != nil {
		return fmt.Errorf("%w: check -nats", err)
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	group, err := js.CreateOrUpdatePushConsumer(ctx, "CHIRPER", jetstream.ConsumerConfig{
		Durable:        "workers",
		DeliverSubject: "deliver.workers",
		DeliverGroup:   "workers",
		AckWait:        5 * time.Second,
		MaxAckPending:  64,
	})
	if err != nil {
		return fmt.Errorf("%w: start the relay first", err)
	}

	working, err := group.Consume(func(message jetstream.Msg) {
		fmt.Println(string(message.Data()))
		if err := message.Ack(); err != nil {
			log.Printf("this event will come again: %v", err)
		}
	})
	if err != nil {
		return err
	}
	log.Print("joined the queue group")
	<-working.Closed()
	return nats.ErrConnectionClosed
}
