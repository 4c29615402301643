package live

import (
	"context"
	"errors"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testenv"
)

// stuckLog has two events, and its consumer is not running.
type stuckLog struct{ eventstore.Source }

func (stuckLog) Follow(ctx context.Context, _ eventstore.Cursor, receive func([]eventstore.Event) error) error {
	err := receive([]eventstore.Event{{Key: "wren/1", Offset: 1}, {Key: "robin/1", Offset: 2}})
	<-ctx.Done()
	return err
}

func TestASocketGetsWhatStuckTablesLack(t *testing.T) {
	consumer := eventstore.NewConsumer(testenv.SQLite(t)(t, "store"), "stuck", stuckLog{})
	if err := consumer.CreateTables(t.Context()); err != nil {
		t.Fatal(err)
	}
	tail := NewTail(consumer)
	go tail.Run(t.Context())
	<-tail.started
	testenv.Eventually(t, "the tail passes the events", func() bool { return tail.position().Offsets[0] == 2 })

	late := NewWatcher()
	late.Watch(tail, "wren")
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	if err := late.Settle(ctx, tail, "wren"); err != nil {
		t.Fatal(err)
	}
	if events, _ := late.Take(); len(events) != 1 || events[0].Key != "wren/1" {
		t.Errorf("got %v", events)
	}
}

func TestGuaranteeBoundedASlowWatcherHoldsUpNobody(t *testing.T) {
	tail, slow, quick := NewTail(nil), NewWatcher(), NewWatcher()
	slow.Watch(tail, "wren")
	quick.Watch(tail, "wren", "finch")
	for offset := range int64(2 * maxQueued) {
		tail.publish([]eventstore.Event{{Key: "wren/1", Offset: offset}, {Key: "robin/1"}})
		if events, err := quick.Take(); err != nil || len(events) != 1 || events[0].Offset != offset {
			t.Fatalf("the quick one got %v, %v", events, err)
		}
	}
	if _, err := slow.Take(); !errors.Is(err, errTooSlow) || len(slow.queue) != maxQueued {
		t.Errorf("the slow one has %d events and %v", len(slow.queue), err)
	}

	slow.Close()
	quick.Close()
	if len(tail.watchers) != 0 {
		t.Errorf("after closing, the tail has %v", tail.watchers)
	}
}
