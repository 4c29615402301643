package check

import (
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

func TestABlockEndsAFollowByAnotherClock(t *testing.T) {
	endedEarly := func(skew time.Duration) func(*scene) {
		return func(s *scene) {
			s.Skew = skew
			s.event(friendLog, "FriendRemoved", "finch", history.Data{UserID: "finch", FriendID: "wren"})
			place := s.event(friendLog, "UserBlocked", "wren", history.Data{UserID: "wren", OtherID: "finch"}) // a second later
			s.op(history.Block, "wren", "finch", history.Try{Outcome: history.Done, Status: 204, Offset: place})
		}
	}
	cases{
		"the clocks differ": {endedEarly(time.Second), ""},
		"the clocks agree":  {endedEarly(0), "nobody asked for the FriendRemoved"},
	}.run(t, func(s *scene) Result { return Once(&s.History, s.logs) })
}

func TestAMentionIsHiddenIfItsClockPutsItBeforeTheAccount(t *testing.T) {
	for postedAt, shown := range map[int64]int{0: 0, 5: 1} { // Wren signed up at 1.
		s := newScene()
		s.event(chirpLog, "ChirpPosted", "finch/1", history.Data{UserID: "finch", Message: "@wren", Timestamp: time.Unix(postedAt, 0)})
		s.event(activityLog, "Notified", "wren", history.Data{UserID: "wren", ID: 1, Kind: "mention", ActorID: "finch", Chirp: "finch/1"})
		if inbox := fold(s.logs).inboxItems("wren"); len(inbox) != shown {
			t.Errorf("with a chirp posted at %d, the inbox should have %d, and is %v", postedAt, shown, inbox)
		}
	}
}
