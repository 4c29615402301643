package chirp

import (
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

type events = eventtest.Events

var (
	dawn    = time.Date(2030, 5, 1, 5, 0, 0, 0, time.UTC)
	posted  = chirpapi.ChirpPosted{UserID: "wren", UUID: "1", Message: "morning", Timestamp: dawn}
	deleted = chirpapi.ChirpDeleted{UserID: "wren", UUID: "1", Timestamp: dawn}
)

func TestPost(t *testing.T) {
	later, other := posted, posted
	later.Timestamp, other.Message = dawn.Add(time.Hour), "evening"

	eventtest.Decisions(t, entity, eventtest.Cases[chirp, time.Time]{
		"a new uuid":                    {When: post(posted), Then: events{posted}, Answer: dawn},
		"the same again":                {Given: events{posted}, When: post(later), Answer: dawn},
		"another text":                  {Given: events{posted}, When: post(other), Refused: string(chirpExists)},
		"a deleted chirp stays deleted": {Given: events{posted, deleted}, When: post(later), Answer: dawn},
	})
}

func TestRemove(t *testing.T) {
	eventtest.Decisions(t, entity, eventtest.Cases[chirp, chirpapi.ChirpPosted]{
		"a chirp":          {Given: events{posted}, When: remove(time.Time{}), Then: events{deleted}, Answer: posted},
		"an unknown chirp": {When: remove(time.Time{}), Refused: string(kit.NotFound)},
		"a deleted chirp":  {Given: events{posted, deleted}, When: remove(time.Time{}), Refused: string(kit.NotFound)},
	})
}
