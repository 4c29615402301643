package presence

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"time"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func TestRostersAgreeWhateverComesTwiceOrOutOfOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var heartbeats []heartbeat
	for range 200 {
		heartbeats = append(heartbeats, heartbeat{strconv.Itoa(random.IntN(50)), noon.Add(-time.Duration(random.IntN(60)) * time.Second)})
	}
	a, b := newRoster(d, noon), newRoster(d, noon)
	for _, i := range append(random.Perm(len(heartbeats)), random.Perm(len(heartbeats))...) {
		b.receive(heartbeats[i], noon)
	}
	for _, heartbeat := range heartbeats {
		a.receive(heartbeat, noon)
	}
	for _, heartbeat := range heartbeats {
		if got, want := b.status(heartbeat.UserID), a.status(heartbeat.UserID); !reflect.DeepEqual(got, want) || got.LastSeen.Before(heartbeat.At) {
			t.Fatalf("one roster has %+v and the other %+v", got, want)
		}
	}
}

func TestAnInstanceThatWasFrozenBlamesNobody(t *testing.T) {
	b := newRoster(d, noon)
	b.receive(heartbeat{"wren", noon}, noon)
	thawed := noon.Add(time.Hour)
	now := thawed
	for len(b.sweep(now)) == 0 {
		now = now.Add(tick)
	}
	if waited := now.Sub(thawed); waited != d+epsilon {
		t.Errorf("wren had %v to come back", waited)
	}
}

func TestNeitherACrashLoopNorAFastClockKeepsAnyoneOnline(t *testing.T) {
	b := newRoster(d, noon)
	b.receive(heartbeat{"wren", noon.Add(time.Hour)}, noon)
	for now := noon; now.Before(noon.Add(2 * d)); now = now.Add(tick) {
		b.peers["peer"] = now
		b.lose("peer", now)
		b.sweep(now)
	}
	if b.status("wren").Online {
		t.Error("wren is still online")
	}
}

func TestLastSeenIsKeptForTheLatestToLeave(t *testing.T) {
	b := newRoster(d, noon)
	for i := range maxRemembered + 1 {
		b.receive(heartbeat{strconv.Itoa(i), noon.Add(-time.Hour)}, noon)
	}
	if first, second := b.status("0"), b.status("1"); first.LastSeen != nil || second.LastSeen == nil || b.left.Len() != maxRemembered {
		t.Errorf("of %d, the first is %+v and the second %+v", b.left.Len(), first, second)
	}
}
