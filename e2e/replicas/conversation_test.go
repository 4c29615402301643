package replicas_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestAConversationOutlastsAKilledInstanceAndABlockOutlastsFriend(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		const repliesEach = 20
		anyone := apitest.New(system.URL)
		wren, finch, crow := anyone.SignUp(t, testenv.UniqueIn("wren_", 0)), anyone.SignUp(t, testenv.UniqueIn("finch_", 1)), anyone.SignUp(t, testenv.UniqueIn("crow_", 2))
		wren.Follow(t, finch.ID)
		root, caw, fromFinch := wren.Post(t, "root"), crow.Post(t, "caw"), finch.Post(t, "hello")
		answer := apitest.JSON{"message": "an answer", "replyTo": apitest.JSON{"userId": root.UserID, "uuid": root.UUID}}
		defer system.AwaitWhole(t)

		var replying sync.WaitGroup
		for _, u := range []apitest.User{wren, finch, crow} {
			replying.Go(func() {
				for i := range repliesEach {
					if u.ID == finch.ID && i == repliesEach/2 {
						_, _ = system.Run("kill", "chirp/1") // Only the test's own goroutine may fail it, below.
					}
					if response := u.Retry(t, "POST", "/api/chirps/"+u.ID, answer); response.Status != http.StatusCreated {
						t.Error(response)
					}
				}
			})
		}
		replying.Wait()
		if state := system.Instance(t, "chirp", 1).State; state == "up" {
			t.Errorf("chirp/1 was not killed")
		}
		system.MustRun(t, "start", "chirp")
		finch.Retry(t, "PUT", caw.Path()+"/reposts/"+finch.ID, nil).Want(t, http.StatusNoContent)

		// Each instance is asked by itself, so each has the block before friend goes.
		wantShown := func(replies int, feed ...string) {
			t.Helper()
			for instance := 1; instance <= 2; instance++ {
				at := func(service string) apitest.Client {
					return wren.At("http://" + system.Instance(t, service, instance).Addr).Client
				}
				count := apitest.Get[struct{ Replies int }](t, at("chirp"), root.Path()).Replies
				list := apitest.All[apitest.Chirp](t, at("chirp"), root.Path()+"/replies")
				shown := apitest.Messages(apitest.All[apitest.Chirp](t, at("activity"), fmt.Sprintf("/api/activity/%s/feed?include=reposts", wren.ID)))
				shown = slices.DeleteFunc(shown, func(message string) bool { return message == "an answer" })
				if count != 3*repliesEach || len(list) != replies || !slices.Equal(shown, feed) {
					t.Errorf("instance %d counts %d replies, lists %d, and has the feed %q", instance, count, len(list), shown)
				}
			}
		}
		wantShown(3*repliesEach, caw.Message, fromFinch.Message, root.Message)
		wren.Retry(t, "PUT", "/api/users/"+wren.ID+"/blocks/"+crow.ID, nil).Want(t, http.StatusNoContent)
		wantShown(2*repliesEach, fromFinch.Message, root.Message)
		system.MustRun(t, "verify")

		system.MustRun(t, "kill", "friend")
		defer system.MustRun(t, "start", "friend")
		wantShown(2*repliesEach, fromFinch.Message, root.Message)
		crow.Retry(t, "POST", "/api/chirps/"+crow.ID, answer).WantProblem(t, http.StatusForbidden, "blocked")
	})
}
