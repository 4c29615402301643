package friend

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func TestBlocksAndMutes(t *testing.T) {
	blocks := friendapi.UserBlocked{UserID: "wren", OtherID: "finch"}
	unblocks, mutes, unmutes := friendapi.UserUnblocked(blocks), friendapi.UserMuted(blocks), friendapi.UserUnmuted(blocks)
	full := events{created}
	for i := range text.MaxUsers {
		full = append(full, friendapi.UserBlocked{UserID: "wren", OtherID: fmt.Sprint(i)})
	}
	following := follow("wren", "finch", true)

	eventtest.Decisions(t, entity, eventtest.Cases[user, bool]{
		"blocking a friend":         {Given: events{created, added}, When: block("wren", "finch", true), Then: events{removed, blocks}, Answer: true},
		"blocking twice":            {Given: events{created, blocks}, When: block("wren", "finch", true)},
		"blocking nobody":           {Given: events{created}, When: block("wren", "finch", false), Refused: string(kit.NotFound)},
		"blocking too many":         {Given: full, When: block("wren", "finch", true), Refused: string(kit.Invalid)},
		"unblocking follows nobody": {Given: events{created, added, removed, blocks}, When: unblock("wren", "finch"), Then: events{unblocks}, Answer: true},
		"unblocking twice":          {Given: events{created, blocks, unblocks}, When: unblock("wren", "finch")},
		"muting keeps the follow":   {Given: events{created, added}, When: mute("wren", "finch", true), Then: events{mutes}, Answer: true},
		"muting twice":              {Given: events{created, mutes}, When: mute("wren", "finch", true)},
		"unmuting":                  {Given: events{created, mutes}, When: unmute("wren", "finch"), Then: events{unmutes}, Answer: true},
		"unmuting twice":            {Given: events{created, mutes, unmutes}, When: unmute("wren", "finch")},
		"following the muted":       {Given: events{created, mutes}, When: unlessBlocked("finch", false, following), Then: events{added}, Answer: true},
	})
}

// A flock is the running service, with the users wren, finch and robin. Finch follows wren.
type flock struct {
	*service
	t           *testing.T
	wren, finch kittest.Client
	reactor     *eventstore.Consumer // It runs only in react.
}

func newFlock(t *testing.T) *flock {
	f := &flock{service: new(service), t: t}
	server := kittest.Start(t, friendapi.Log, func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		opened, err := f.open(ctx, env)
		i := slices.IndexFunc(opened.Consumers, func(c *eventstore.Consumer) bool { return c.Name() == "end-blocked-follows" })
		f.reactor = opened.Consumers[i]
		opened.Consumers = slices.Delete(opened.Consumers, i, i+1)
		return opened, err
	})
	for _, id := range []string{"wren", "finch", "robin"} {
		f.decide(id, func(user) (bool, []eventstore.Payload, error) {
			return true, events{friendapi.UserCreated{UserID: id, Name: id}}, nil
		})
	}
	f.wren, f.finch = server.As("wren"), server.As("finch")
	f.finch.Do("PUT", "/api/users/finch/friends/wren", nil).Want(http.StatusOK)
	return f
}

func (f *flock) decide(id string, decide change) {
	if _, err := eventstore.Execute(f.t.Context(), f.users, eventstore.Command{Key: id}, decide); err != nil {
		f.t.Fatal(err)
	}
}

// react runs the reactor until it has read what the log has now.
func (f *flock) react() {
	ctx, stop := context.WithCancel(f.t.Context())
	stopped := make(chan struct{})
	defer func() { stop(); <-stopped }()
	err := f.reactor.CreateTables(ctx)
	go func() { defer close(stopped); f.reactor.Run(ctx, nil) }()
	if err != nil {
		f.t.Fatal(err)
	}
	kittest.Eventually(f.t, "the reactor to catch up", func() bool {
		status := f.reactor.Status(ctx)
		return status.Lag == 0 && status.State == "running"
	})
}

func (f *flock) wantFinchToFollow(want ...string) {
	f.t.Helper()
	var finch profile
	if f.finch.Get("/api/users/finch", &finch); !slices.Equal(finch.Friends, want) {
		f.t.Errorf("finch follows %q; want %q", finch.Friends, want)
	}
}

func TestABlockEndsTheOthersFollow(t *testing.T) {
	f := newFlock(t)
	f.react()
	f.wren.Do("PUT", "/api/users/wren/blocks/Finch", nil).Want(http.StatusNoContent)
	f.finch.Do("PUT", "/api/users/finch/friends/wren", nil).WantProblem(http.StatusForbidden, "blocked")
	f.wren.Do("PUT", "/api/users/wren/friends/finch", nil).WantProblem(http.StatusForbidden, "blocked")
	f.react()
	f.wantFinchToFollow()
}

func TestAFollowThatRacedABlockIsTakenBack(t *testing.T) {
	f := newFlock(t)
	f.wren.Do("PUT", "/api/users/wren/blocks/finch", nil).Want(http.StatusNoContent)
	f.react()
	f.decide("finch", unlessBlocked("wren", false, follow("finch", "wren", true))) // It was checked before the block.
	f.wantFinchToFollow("wren")
	f.react()
	f.wantFinchToFollow()
}

func TestAnUnblockThatOvertakesTheReactor(t *testing.T) {
	f := newFlock(t)
	f.wren.Do("PUT", "/api/users/wren/blocks/finch", nil).Want(http.StatusNoContent)
	f.wren.Do("DELETE", "/api/users/wren/blocks/finch", nil).Want(http.StatusNoContent)
	f.wantFinchToFollow()

	f.finch.Do("PUT", "/api/users/finch/friends/wren", nil).Want(http.StatusOK)
	f.wren.Do("DELETE", "/api/users/wren/blocks/finch", nil).Want(http.StatusNoContent)
	f.react()
	f.wantFinchToFollow("wren") // Neither the old block nor a second unblock ends a new follow.
}

func TestListsOfBlocksAndMutes(t *testing.T) {
	f := newFlock(t)
	for _, list := range []string{"/api/users/wren/blocks", "/api/users/wren/mutes"} {
		f.wren.Do("PUT", list+"/robin", nil).Want(http.StatusNoContent)
		f.wren.Do("PUT", list+"/finch", nil).Want(http.StatusNoContent)
		if got := kittest.All[string](f.wren, list+"?limit=1"); !slices.Equal(got, []string{"finch", "robin"}) {
			t.Errorf("%s lists %q", list, got)
		}
		f.wren.Do("DELETE", list+"/finch", nil).Want(http.StatusNoContent)
		if got := kittest.All[string](f.wren, list); !slices.Equal(got, []string{"robin"}) {
			t.Errorf("%s lists %q", list, got)
		}
		f.wren.Do("PUT", list+"/wren", nil).Want(http.StatusBadRequest)
		f.wren.Do("PUT", list+"/nobody", nil).Want(http.StatusNotFound)
		f.finch.Do("GET", list, nil).Want(http.StatusForbidden)
		f.finch.Do("DELETE", list+"/robin", nil).Want(http.StatusForbidden)
	}
}

func TestAHiddenAccountCanBeBlocked(t *testing.T) {
	f := newFlock(t)
	f.decide("robin", suspend("robin", true, time.Now()))
	f.wren.Do("PUT", "/api/users/wren/blocks/robin", nil).Want(http.StatusNoContent)
}
