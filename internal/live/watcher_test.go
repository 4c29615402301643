package live

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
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
	if err := late.AwaitTables(ctx, tail, "wren"); err != nil {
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

// A replacedLog has one event, under the epoch that it has now.
type replacedLog struct{ epoch atomic.Value }

func (*replacedLog) Name() string { return "replaced" }

func (l *replacedLog) Heads(context.Context) (eventstore.Cursor, error) {
	return eventstore.Cursor{Epoch: l.epoch.Load().(string), Offsets: eventstore.Offsets{0: 1}}, nil
}

func (l *replacedLog) Follow(_ context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	switch epoch := l.epoch.Load().(string); from.Epoch {
	case "":
		return errors.Join(receive([]eventstore.Event{{Key: "wren/1", Offset: 1, Epoch: epoch}}), eventstore.ErrUnavailable)
	case epoch:
		return eventstore.ErrUnavailable
	}
	return eventstore.ErrEpochMismatch
}

func TestATailFollowsARebuildToAReplacedLog(t *testing.T) {
	log := new(replacedLog)
	log.epoch.Store("old")
	consumer := eventstore.NewConsumer(testenv.SQLite(t)(t, "store"), "moved", log)
	tail := NewTail(consumer)
	go consumer.Run(t.Context(), nil)
	go tail.Run(t.Context())
	testenv.Eventually(t, "both read the old log", func() bool {
		return consumer.Status(t.Context()).State == "running" && tail.position().Epoch == "old"
	})
	log.epoch.Store("new")
	if err := consumer.Rebuild(t.Context()); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the tail reads the new log", func() bool { return tail.position().Epoch == "new" })
}
