package chirp

import (
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

func TestRepost(t *testing.T) {
	noon := dawn.Add(7 * time.Hour)
	reposted := chirpapi.ChirpReposted{UserID: "wren", UUID: "1", ReposterID: "finch", RepostedAt: noon}
	undone := chirpapi.ChirpUnreposted(reposted)

	eventtest.Decisions(t, entity, eventtest.Cases[chirp, struct{}]{
		"a chirp":                       {Given: events{posted}, When: repost("finch", noon), Then: events{reposted}},
		"a second time changes nothing": {Given: events{posted, reposted}, When: repost("finch", noon.Add(time.Hour))},
		"again after taking it back":    {Given: events{posted, reposted, undone}, When: repost("finch", noon), Then: events{reposted}},
		"an unknown chirp":              {When: repost("finch", noon), Refused: string(kit.NotFound)},
		"a deleted chirp":               {Given: events{posted, deleted}, When: repost("finch", noon), Refused: string(kit.NotFound)},
		"taking back after a delete":    {Given: events{posted, reposted, deleted}, When: unrepost("finch"), Then: events{undone}},
		"taking back what is not there": {When: unrepost("finch")},
	})
}
