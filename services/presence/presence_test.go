package presence

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"time"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func TestBoardsAgreeWhateverComesTwiceOrOutOfOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var beats []beat
	for range 200 {
		beats = append(beats, beat{strconv.Itoa(random.IntN(50)), noon.Add(-time.Duration(random.IntN(60)) * time.Second)})
	}
	a, b := newBoard(d, noon), newBoard(d, noon)
	for _, i := range append(random.Perm(len(beats)), random.Perm(len(beats))...) {
		b.hear(beats[i], noon)
	}
	for _, beat := range beats {
		a.hear(beat, noon)
	}
	for _, beat := range beats {
		if got, want := b.status(beat.UserID), a.status(beat.UserID); !reflect.DeepEqual(got, want) || got.LastSeen.Before(beat.At) {
			t.Fatalf("one board has %+v and the other %+v", got, want)
		}
	}
}

func TestAnInstanceThatWasFrozenBlamesNobody(t *testing.T) {
	b := newBoard(d, noon)
	b.hear(beat{"wren", noon}, noon)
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
	b := newBoard(d, noon)
	b.hear(beat{"wren", noon.Add(time.Hour)}, noon)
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
	b := newBoard(d, noon)
	for i := range maxRemembered + 1 {
		b.hear(beat{strconv.Itoa(i), noon.Add(-time.Hour)}, noon)
	}
	if first, second := b.status("0"), b.status("1"); first.LastSeen != nil || second.LastSeen == nil || b.left.Len() != maxRemembered {
		t.Errorf("of %d, the first is %+v and the second %+v", b.left.Len(), first, second)
	}
}
