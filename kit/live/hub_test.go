package live

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestGuaranteeBoundedASlowSubscriberGetsAGapAndHoldsUpNobody(t *testing.T) {
	var hub Hub[int]
	slow, quick := hub.Subscribe("wren"), hub.Subscribe("wren", "finch", "wren")
	for n := range 3 * maxQueued {
		hub.Publish("wren", n)
		hub.Publish("robin", -1)
		if messages, gap := quick.Take(); gap || !slices.Equal(messages, []int{n}) {
			t.Fatalf("the quick one got %v, and a gap: %t", messages, gap)
		}
	}
	if messages, gap := slow.Take(); !gap || len(messages) > maxQueued {
		t.Errorf("the slow one has %d messages, and a gap: %t", len(messages), gap)
	}

	slow.Close()
	quick.Close()
	if len(hub.topics) != 0 {
		t.Errorf("after closing, the hub has %v", hub.topics)
	}
}

func TestOnlyACrowdHasItsCountsCoalescedAndAllGetTheLast(t *testing.T) {
	for _, n := range []int{crowd - 1, crowd, 25*crowd + 1} {
		synctest.Test(t, func(t *testing.T) {
			var hub Hub[int]
			var subscribers []*Subscriber[int]
			for range n {
				subscribers = append(subscribers, hub.Subscribe("wren"))
			}
			hub.PublishLatest("wren", "another chirp", 0)
			for count := 1; count <= 400; count++ {
				if coalesced := hub.PublishLatest("wren", "chirp", count); coalesced != (n >= crowd) {
					t.Fatalf("with %d subscribers, coalesced is %t", n, coalesced)
				}
				time.Sleep(5 * time.Millisecond)
			}
			time.Sleep(time.Second)
			for _, s := range subscribers {
				got, _ := s.Take()
				counts := slices.DeleteFunc(slices.Clone(got), func(count int) bool { return count == 0 })
				if len(got) != len(counts)+1 || !slices.IsSorted(counts) || counts[len(counts)-1] != 400 || (len(counts) == 400) != (n < crowd) {
					t.Fatalf("one of %d got %v", n, got)
				}
			}
		})
	}
}
