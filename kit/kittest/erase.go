package kittest

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// Erase asks the service to erase a user, as the saga does, and returns once it has answered in its log.
func (s *Server) Erase(t testing.TB, user string) {
	t.Helper()
	friendLog, ours := s.Env.Stream(friendapi.Log).(*eventtest.Log)
	if !ours || s.Service.Notice == nil {
		t.Fatal("Erase needs a service that calls erasure.Join, and an eventtest.Log as friend's log")
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	before, err := s.Service.Log.Heads(ctx)
	if err != nil {
		t.Fatal(err)
	}
	friendLog.Given(user,
		friendapi.AccountStateChanged{UserID: user, State: friendapi.Erasing},
		friendapi.ErasureRequested{UserID: user, Step: friendapi.Copies, RequestedAt: time.Now()}, // The last step repeats the first.
	)
	answered := errors.New("answered")
	err = s.Service.Log.Follow(ctx, before, func(events []eventstore.Event) error {
		for _, e := range events {
			if e.Key == user && e.Type == (friendapi.DataErased{}).EventType() {
				return answered
			}
		}
		return nil
	})
	if !errors.Is(err, answered) {
		t.Fatalf("the service did not finish erasing %s: %v", user, err)
	}
}
