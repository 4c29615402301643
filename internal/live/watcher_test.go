package live

import (
	"errors"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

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
