package chirp

import (
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

func TestADeletedChirpIsErasedAfterItsGracePeriod(t *testing.T) {
	end, erased := dawn.Add(time.Hour), chirpapi.ChirpErased{UserID: "wren", UUID: "1"}
	graced := deleted
	graced.EraseAt = end
	eventtest.Timers(t, entity, eventtest.TimerCases{
		"not before":                {Given: events{posted, graced}, When: end.Add(-time.Second)},
		"at its end":                {Given: events{posted, graced}, When: end, Then: events{erased}},
		"once":                      {Given: events{posted, graced, erased}, When: end},
		"not if format 1 stored it": {Given: events{posted, deleted}, When: end},
	})
	eventtest.Decisions(t, entity, eventtest.Cases[chirp, bool]{
		"at once, with its author": {Given: events{posted}, When: eraseNow, Then: events{deleted, erased}, Answer: true},
		"of format 1 too":          {Given: events{posted, deleted}, When: eraseNow, Then: events{erased}, Answer: true},
	})
}
