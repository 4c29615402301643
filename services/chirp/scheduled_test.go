package chirp

import (
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

var (
	lastNight, midday = dawn.Add(-8 * time.Hour), dawn.Add(7 * time.Hour)

	forDawn     = events{chirpDrafted{"morning", dawn}, chirpapi.ChirpScheduled{UserID: "wren", UUID: "1", At: dawn}}
	forMidday   = events{chirpDrafted{"lunch", midday}, chirpapi.ChirpScheduled{UserID: "wren", UUID: "1", At: midday}}
	unscheduled = chirpapi.ChirpUnscheduled{UserID: "wren", UUID: "1"}
	cancelled   = chirpapi.ChirpUnscheduled{UserID: "wren", UUID: "1", EraseAt: midday}
	draftErased = chirpapi.ChirpErased{UserID: "wren", UUID: "1"}
)

func TestSchedule(t *testing.T) {
	ref := chirpapi.Ref{UserID: "wren", UUID: "1"}
	morning := schedule(ref, "morning", dawn, lastNight, 0)
	eventtest.Decisions(t, entity, eventtest.Cases[chirp, struct{}]{
		"a new uuid":             {When: morning, Then: forDawn},
		"the same again":         {Given: forDawn, When: morning},
		"another text and time":  {Given: forMidday, When: morning, Then: forDawn},
		"one that was cancelled": {Given: append(forDawn, cancelled), When: morning, Then: forDawn},
		"one that was posted":    {Given: append(forDawn, unscheduled, posted), When: morning, Refused: string(chirpExists)},
		"one too many":           {When: schedule(ref, "morning", dawn, lastNight, maxScheduled), Refused: string(kit.Invalid)},
		"a change at the limit":  {Given: forMidday, When: schedule(ref, "morning", dawn, lastNight, maxScheduled), Then: forDawn},
		"a missed time again is due at once": {
			Given: append(forDawn, chirpMissed{}),
			When:  schedule(ref, "morning", dawn, midday, 0),
			Then:  events{chirpDrafted{"morning", midday}, forDawn[1]},
		},
	})
}

func TestCancel(t *testing.T) {
	eventtest.Decisions(t, entity, eventtest.Cases[chirp, struct{}]{
		"one that waits":      {Given: forDawn, When: cancel(midday), Then: events{cancelled}},
		"one that was missed": {Given: append(forDawn, chirpMissed{}), When: cancel(midday), Then: events{cancelled}},
		"the same again":      {Given: append(forDawn, cancelled), When: cancel(midday)},
		"too late":            {Given: append(forDawn, unscheduled, posted), When: cancel(midday), Refused: string(chirpExists)},
	})
}

func TestWhenAScheduledChirpsTimeComes(t *testing.T) {
	eventtest.Timers(t, withPostTimer(entity, nil), eventtest.TimerCases{
		"not before":                     {Given: forDawn, When: dawn.Add(-time.Nanosecond)},
		"it is posted":                   {Given: forDawn, When: dawn, Then: events{unscheduled, posted}},
		"not at the time that it had":    {Given: slices.Concat(forDawn, forMidday), When: dawn},
		"not after it was missed":        {Given: append(forDawn, chirpMissed{}), When: midday},
		"a cancelled one's text goes":    {Given: append(forDawn, cancelled), When: midday, Then: events{draftErased}},
		"but not if it is scheduled now": {Given: slices.Concat(forDawn, events{cancelled}, forDawn), When: midday, Then: events{unscheduled, posted}},
		"nor if it is posted":            {Given: append(forDawn, cancelled, posted), When: midday},
	})
}

func TestAScheduledChirpKeepsItsUUID(t *testing.T) {
	eventtest.Decisions(t, entity, eventtest.Cases[chirp, time.Time]{
		"while it waits":       {Given: forMidday, When: post(posted), Refused: string(chirpExists)},
		"until it's cancelled": {Given: append(forMidday, cancelled), When: post(posted), Then: events{posted}, Answer: dawn},
	})
}

func TestErasingAScheduledChirp(t *testing.T) {
	eventtest.Decisions(t, entity, eventtest.Cases[chirp, bool]{
		"one that waits":         {Given: forDawn, When: eraseNow, Then: events{unscheduled, draftErased}, Answer: true},
		"one that was cancelled": {Given: append(forDawn, cancelled), When: eraseNow, Then: events{draftErased}, Answer: true},
	})
}
