package chirp

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// A datedLog gives all its events one time.
type datedLog struct {
	*eventtest.Log
	at time.Time
}

func (l datedLog) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return l.Log.Follow(ctx, from, func(events []eventstore.Event) error {
		events = slices.Clone(events)
		for i := range events {
			events[i].Time = l.at
		}
		return receive(events)
	})
}

func TestAMentionIsDatedAfterTheSignUpIfClocksDifferALittle(t *testing.T) {
	for ahead, wantAfter := range map[time.Duration]bool{59 * time.Second: true, time.Hour: false} {
		friendLog := datedLog{eventtest.NewLog(t, friendapi.Log), time.Now().Add(ahead)}
		friendLog.Given("finch", friendapi.UserCreated{UserID: "finch"})
		wren := kittest.Start(t, chirpapi.Log, New, friendLog, eventtest.NewLog(t, likeapi.Log)).As("wren")
		kittest.Eventually(t, "the service has heard of finch", func() bool {
			return wren.With("Chirper-After", "head").Do("GET", "/api/chirps/wren", nil).Header.Get("Chirper-Stale") == ""
		})
		post := func(message string) time.Time {
			var posted chirpapi.ChirpPosted
			wren.Do("POST", "/api/chirps/wren", map[string]string{"message": message}).Want(http.StatusCreated).Decode(&posted)
			return posted.Timestamp
		}
		if at := post("Welcome, @nobody and @Finch"); at.After(friendLog.at) != wantAfter {
			t.Errorf("with friend's clock %v ahead, the sign-up is at %v and the mention at %v", ahead, friendLog.at, at)
		}
		if at := post("Welcome, @nobody"); at.After(time.Now()) {
			t.Errorf("a chirp that doesn't mention finch is dated %v, in the future", at)
		}
	}
}
