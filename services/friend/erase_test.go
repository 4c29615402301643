package friend

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func mustDecide[A any](t *testing.T, users *eventstore.Entities[user], id string, decide eventstore.Decision[user, A]) {
	t.Helper()
	if _, err := eventstore.Execute(t.Context(), users, eventstore.Command{Key: id}, decide); err != nil {
		t.Fatal(err)
	}
}

func stateOf(t *testing.T, users *eventstore.Entities[user], id string) string {
	state, err := eventstore.Read(t.Context(), users, id, func(u user) string { return fmt.Sprint(u.Friends, u.Blocks, u.Mutes) })
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestErasureEndsFollowsBlocksAndMutesEvenThoseInFlight(t *testing.T) {
	s := new(service)
	kittest.Start(t, friendapi.Log, s.open)
	for _, id := range []string{"wren", "finch", "robin"} {
		mustDecide(t, s.users, id, signUp(profile{UserID: id, Name: id}, "hash", time.Now()))
	}
	pointAtWren := func() { // Each has seen wren still there.
		mustDecide(t, s.users, "finch", follow("finch", "wren", true))
		mustDecide(t, s.users, "finch", mute("finch", "wren", true))
		mustDecide(t, s.users, "robin", block("robin", "wren", true))
	}
	awaitGone := func() {
		t.Helper()
		for id, want := range map[string]string{"wren": "[] [] []", "finch": "[robin] [] []", "robin": "[] [] []"} {
			kittest.Eventually(t, id+" has "+want, func() bool { return stateOf(t, s.users, id) == want })
		}
	}
	pointAtWren()
	mustDecide(t, s.users, "finch", follow("finch", "robin", true))
	mustDecide(t, s.users, "wren", follow("wren", "finch", true))
	mustDecide(t, s.users, "wren", mute("wren", "finch", true))
	mustDecide(t, s.users, "wren", block("wren", "robin", true))

	mustDecide(t, s.users, "wren", func(u user) (bool, []eventstore.Payload, error) { return true, startErasing(u, time.Now()), nil })
	kittest.Eventually(t, "friend has done its own part", func() bool {
		waiting, err := eventstore.Read(t.Context(), s.users, "wren", func(u user) []string { return u.waitingFor([]string{friendapi.Log}) })
		return err == nil && len(waiting) == 0
	})
	awaitGone()
	pointAtWren()
	awaitGone()
}

// One instance runs the timers, and the other takes the sign-ins, some before the end and some after it.
func TestAReactivationAtTheLastMomentWinsOrLosesWholly(t *testing.T) {
	store := memory.New()
	open := func() (*eventstore.Log, *eventstore.Entities[user]) {
		log, err := eventstore.OpenLog(t.Context(), store, eventstore.LogConfig{Name: friendapi.Log, Partitions: 2})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(log.Close)
		return log, eventstore.NewEntities(log, entity)
	}
	log, users := open()
	_, elsewhere := open()
	var work sync.WaitGroup
	t.Cleanup(work.Wait)

	const count = 16
	stateNow := func(id string) (friendapi.State, bool) {
		u, err := eventstore.Read(t.Context(), users, id, func(u user) standing { return u.Standing })
		return u.State, err == nil && !u.Request.RequestedAt.IsZero()
	}
	id := func(i int) string { return fmt.Sprint("user", i) }
	refusals := make([]error, count)
	reactivate := func(i int) {
		_, refusals[i] = eventstore.Execute(t.Context(), elsewhere, eventstore.Command{Key: id(i)}, signIn("hash", arrival{reactivate: true, now: time.Now()}))
	}
	for i := range count {
		mustDecide(t, users, id(i), signUp(profile{UserID: id(i), Name: "Demo"}, "hash", time.Now()))
		mustDecide(t, users, id(i), deactivate(time.Now(), time.Now().Add(time.Duration(i-count)*time.Second))) // overdue, the first the longest
	}

	reactivate(0) // surely first
	work.Go(func() { log.RunTimers(t.Context(), nil) })
	var racing sync.WaitGroup
	for i := 1; i < count-1; i++ {
		racing.Go(func() { time.Sleep(time.Duration(i*i) * time.Millisecond); reactivate(i) })
	}
	racing.Wait()
	kittest.Eventually(t, "the last timer", func() bool { _, asked := stateNow(id(count - 1)); return asked })
	reactivate(count - 1) // surely too late

	for i, refusal := range refusals {
		state, asked := stateNow(id(i))
		won, lost := refusal == nil && state == friendapi.Active && !asked, wrongPassword.Is(refusal) && state == friendapi.Erasing && asked
		if !won && !lost {
			t.Errorf("%s is %s, its erasure was requested: %v, and signing in gave %v", id(i), state, asked, refusal)
		}
	}
}
