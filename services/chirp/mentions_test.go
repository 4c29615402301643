package chirp

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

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

// startBehind returns wren's client of a service that has read of finch's sign-up, which is dated in its future.
func startBehind(t *testing.T, behind time.Duration) (wren kittest.Client, signedUp time.Time) {
	friendLog := datedLog{eventtest.NewLog(t, friendapi.Log), time.Now().Add(behind)}
	friendLog.Given("finch", friendapi.UserCreated{UserID: "finch"})
	wren = kittest.Start(t, chirpapi.Log, New, friendLog, eventtest.NewLog(t, likeapi.Log)).As("wren")
	kittest.Eventually(t, "the service has heard of finch", func() bool {
		return wren.With("Chirper-After", "head").Do("GET", "/api/chirps/wren", nil).Header.Get("Chirper-Stale") == ""
	})
	return wren, friendLog.at
}

func TestAScheduledMentionWaitsForTheSignUpsTime(t *testing.T) {
	wren, signedUp := startBehind(t, time.Second)
	id := uuid.NewString()
	wren.Do("PUT", "/api/scheduled/wren/"+id, map[string]any{"message": "Welcome, @finch", "at": time.Now()}).Want(http.StatusOK)
	kittest.Eventually(t, "it is posted", func() bool { return len(kittest.All[scheduledChirp](wren, "/api/scheduled/wren")) == 0 })
	var posted chirpapi.ChirpPosted
	if wren.Get("/api/chirps/wren/"+id, &posted); posted.Timestamp.Before(signedUp) {
		t.Errorf("the sign-up is at %v, and the mention at %v", signedUp, posted.Timestamp)
	}
}

func TestAMentionIsDatedAfterTheSignUpIfClocksDifferALittle(t *testing.T) {
	for ahead, wantAfter := range map[time.Duration]bool{59 * time.Second: true, time.Hour: false} {
		wren, signedUp := startBehind(t, ahead)
		post := func(message string) time.Time {
			var posted chirpapi.ChirpPosted
			wren.Do("POST", "/api/chirps/wren", map[string]string{"message": message}).Want(http.StatusCreated).Decode(&posted)
			return posted.Timestamp
		}
		if at := post("Welcome, @nobody and @Finch"); at.After(signedUp) != wantAfter {
			t.Errorf("with friend's clock %v ahead, the sign-up is at %v and the mention at %v", ahead, signedUp, at)
		}
		if at := post("Welcome, @nobody"); at.After(time.Now()) {
			t.Errorf("a chirp that doesn't mention finch is dated %v, in the future", at)
		}
	}
}
