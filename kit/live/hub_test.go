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

func TestOnlyACrowdHasItsCountsCoalescedAndItGetsTheLast(t *testing.T) {
	for subscribers, want := range map[int][]int{crowd - 1: {1, 2, 3, 4}, crowd: {1, 4}} {
		synctest.Test(t, func(t *testing.T) {
			var hub Hub[int]
			var s *Subscriber[int]
			for range subscribers {
				s = hub.Subscribe("wren")
			}
			var left []int
			for count := 1; count <= 4; count++ {
				if replaced, dropped := hub.PublishLatest("wren", "chirp", count); dropped {
					left = append(left, replaced)
				}
			}
			time.Sleep(time.Second)
			if got, _ := s.Take(); !slices.Equal(got, want) || len(got)+len(left) != 4 {
				t.Errorf("one of %d got %v, and %v were dropped; want %v", subscribers, got, left, want)
			}
		})
	}
}
