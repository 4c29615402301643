package friend

import (
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

var (
	deletedAt = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	graceEnds = deletedAt.Add(kit.DefaultGracePeriod)

	deactivated = became(friendapi.Deactivated, graceEnds)
	erasing     = became(friendapi.Erasing, time.Time{})
	originals   = friendapi.ErasureRequested{UserID: "wren", Step: friendapi.Originals, RequestedAt: graceEnds}
)

func became(state friendapi.State, eraseAt time.Time) friendapi.AccountStateChanged {
	return friendapi.AccountStateChanged{UserID: "wren", State: state, EraseAt: eraseAt}
}

func tokensEnded(reason friendapi.Reason, at time.Time) eventstore.Payload {
	return apply(user{}, created).endAllTokens(reason, at)
}

func TestTheGracePeriod(t *testing.T) {
	later := graceEnds.Add(time.Hour)
	eventtest.Decisions(t, entity, eventtest.Cases[user, time.Time]{
		"deleting starts it, and ends all sessions": {
			Given: events{created}, When: deactivate(deletedAt, graceEnds),
			Then: events{deactivated, tokensEnded(friendapi.AccountDeleted, deletedAt)}, Answer: graceEnds,
		},
		"deleting again doesn't extend it": {Given: events{created, deactivated}, When: deactivate(deletedAt, later), Answer: graceEnds},
	})

	begins := events{erasing, tokensEnded(friendapi.AccountDeleted, graceEnds), originals}
	eventtest.Timers(t, entity, eventtest.TimerCases{
		"nothing happens before its end": {Given: events{created, deactivated}, When: graceEnds.Add(-time.Microsecond)},
		"erasure begins at its end":      {Given: events{created, deactivated}, When: later, Then: begins},
		"a reactivation ends it":         {Given: events{created, deactivated, became(friendapi.Active, time.Time{})}, When: later},
		"a suspension doesn't delay it":  {Given: events{created, deactivated, became(friendapi.Suspended, graceEnds)}, When: later, Then: begins},
	})
}

func TestSuspension(t *testing.T) {
	suspended, ended := became(friendapi.Suspended, time.Time{}), tokensEnded(friendapi.AccountSuspended, deletedAt)
	on, off := suspend("wren", true, deletedAt), suspend("wren", false, deletedAt)
	eventtest.Decisions(t, entity, eventtest.Cases[user, bool]{
		"ends all sessions":         {Given: events{created}, When: on, Then: events{suspended, ended}, Answer: true},
		"twice":                     {Given: events{created, suspended}, When: on},
		"of nobody":                 {When: on, Refused: string(kit.NotFound)},
		"is undone":                 {Given: events{created, suspended}, When: off, Then: events{became(friendapi.Active, time.Time{})}, Answer: true},
		"keeps a grace period":      {Given: events{created, deactivated}, When: on, Then: events{became(friendapi.Suspended, graceEnds), ended}, Answer: true},
		"ends in the grace period":  {Given: events{created, became(friendapi.Suspended, graceEnds)}, When: off, Then: events{deactivated}, Answer: true},
		"undone reactivates nobody": {Given: events{created, deactivated}, When: off},
	})
}

func TestWhoIsAdmitted(t *testing.T) {
	for _, c := range []struct {
		state      friendapi.AccountStateChanged
		reactivate bool
		refusal    kit.Problem
	}{
		{deactivated, false, accountDeactivated},
		{became(friendapi.Suspended, graceEnds), true, accountSuspended},
		{erasing, true, wrongPassword},
	} {
		if events, err := admit(apply(apply(user{}, created), c.state), c.reactivate); !c.refusal.Is(err) || len(events) > 0 {
			t.Errorf("%+v: got %v, %v", c, events, err)
		}
	}
}

func TestTheStepsOfAnErasure(t *testing.T) {
	all, logs, now := []string{"chirp", "like", "search-1"}, []string{"chirp", "like"}, graceEnds.Add(time.Minute)
	copies := friendapi.ErasureRequested{UserID: "wren", Step: friendapi.Copies, RequestedAt: now, Logs: logs}
	by := func(participant string) eventstore.Payload {
		return friendapi.ErasureConfirmed{UserID: "wren", Participant: participant}
	}
	hear := func(participant string, request friendapi.ErasureRequested, all ...string) eventstore.Decision[user, bool] {
		return confirm(participant, friendapi.DataErased{UserID: "wren", Step: request.Step, RequestedAt: request.RequestedAt}, all, now)
	}
	first, erased := events{created, erasing, originals, by("chirp")}, became(friendapi.Erased, time.Time{})
	second := slices.Concat(first, events{copies, by("chirp"), by("search-1")})
	withoutLike := copies
	withoutLike.Logs, withoutLike.RequestedAt = logs[:1], now.Add(time.Microsecond)

	eventtest.Decisions(t, entity, eventtest.Cases[user, bool]{
		"an answer is noted":               {Given: first, When: hear("like", originals, all...), Then: events{by("like")}},
		"an answer comes twice":            {Given: first, When: hear("chirp", originals, all...)},
		"the last one asks for the copies": {Given: append(slices.Clone(first), by("search-1")), When: hear("like", originals, all...), Then: events{by("like"), copies}, Answer: true},
		"an old answer counts for nothing": {Given: second, When: hear("like", originals, all...)},
		"the very last one ends the saga":  {Given: second, When: hear("like", copies, all...), Then: events{by("like"), erased}, Answer: true},
		"a newcomer is waited for":         {Given: second, When: hear("like", copies, "chirp", "like", "notes"), Then: events{by("like")}},
		"a latecomer is still heard":       {Given: slices.Concat(second, events{by("like"), erased}), When: hear("notes", copies, "notes"), Then: events{by("notes")}},
		"a retired log is not waited for":  {Given: second, When: proceed([]string{"chirp", "search-1"}, now), Then: events{withoutLike}, Answer: true},
		"an answer that nobody asked for":  {Given: events{created}, When: hear("like", friendapi.ErasureRequested{}, "like")},
	})
}
