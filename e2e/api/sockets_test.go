package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/internal/testing/apitest"
)

func numbers(from, to int) (messages []string) {
	for i := from; i < to; i++ {
		messages = append(messages, fmt.Sprint(i))
	}
	return messages
}

func TestLiveAndHistory(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		var chirps []Chirp
		for i, message := range numbers(0, 12) {
			chirps = append(chirps, []apitest.User{s.wren, s.finch}[i%2].Post(t, message))
		}
		both := []string{"@" + strings.ToUpper(s.wren.ID), s.finch.ID}
		feed := "/api/activity/" + s.finch.ID
		history := func(path string, first any) []string {
			return apitest.Messages(apitest.Rest[Chirp](t, s.finch.Dial(t, path, first), websocket.StatusNormalClosure))
		}
		equal(t, "since a time", history("/api/chirpstream/history", JSON{"userIds": both, "fromTime": chirps[9].Timestamp}), numbers(9, 12))
		equal(t, "since seconds", history("/api/chirps/history", JSON{"userIds": both, "fromTime": float64(chirps[7].Timestamp.UnixMicro()) / 1e6}), numbers(7, 12))
		equal(t, "the feed's", history(feed+"/history", nil), numbers(0, 12))

		sockets := []*apitest.Socket{
			s.anyone.Dial(t, "/api/chirpstream/live", JSON{"userIds": both}),
			s.anyone.Dial(t, "/api/chirps/live", JSON{"userIds": both}),
			s.finch.Dial(t, feed+"/live", nil),
		}
		for _, socket := range sockets {
			equal(t, "the last ten", apitest.Messages(apitest.Next[Chirp](t, socket, 10)), numbers(2, 12))
		}
		s.signUp(t, "robin").Post(t, "of a stranger")
		s.wren.Post(t, "new")
		for _, socket := range sockets {
			equal(t, "the next", apitest.Messages(apitest.Next[Chirp](t, socket, 1)), []string{"new"})
		}
	})
}

func TestASocketThatOpensAmidPostsMissesAndRepeatsNothing(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		const posts = 40
		anyone := apitest.New(s.URL) // It waits for no offsets.
		opened := make(chan *apitest.Socket, posts)
		go func() {
			defer close(opened)
			for i, message := range numbers(0, posts) {
				atOnce(2, func(which int) {
					if which == 0 {
						s.wren.Post(t, message)
					} else if i%2 == 0 {
						opened <- anyone.Dial(t, "/api/chirpstream/live", JSON{"userIds": []string{s.wren.ID}})
					}
				})
			}
		}()
		for socket := range opened {
			var got []string
			for !slices.Contains(got, fmt.Sprint(posts-1)) {
				got = append(got, apitest.Next[Chirp](t, socket, 1)[0].Message)
			}
			equal(t, "an unbroken run to the last", got, numbers(posts-len(got), posts))
		}
	})
}

func TestANewFollowCountsAtOnceOnAnOpenSocket(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		s.wren.Post(t, "own")
		s.finch.Post(t, "before the follow")
		socket := s.wren.Dial(t, "/api/activity/"+s.wren.ID+"/live", nil)
		apitest.Next[Chirp](t, socket, 1)

		s.wren.Follow(t, s.finch.ID)
		s.finch.Post(t, "just after")
		s.finch.Post(t, "and another")
		got := apitest.Next[Chirp](t, socket, 2)
		equal(t, "chirps", apitest.Messages(got), []string{"just after", "and another"})
		equal(t, "the name", got[0].Name, "Test "+s.finch.ID)
	})
}

type update struct {
	Kind, UUID, Name, After, Next string
	Friends                       []string
	Chirps                        []Chirp
	Chirp                         Chirp
	Likes                         int
	Liked                         bool
}

func nextUpdate(t *testing.T, socket *apitest.Socket, kind string) update {
	t.Helper()
	for {
		if u := apitest.Next[update](t, socket, 1)[0]; u.Kind == kind {
			return u
		}
	}
}

func TestUpdates(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		var chirps []Chirp
		for _, message := range numbers(0, 45) {
			chirps = append(chirps, s.wren.Post(t, message))
		}
		socket := s.finch.Dial(t, "/api/activity/"+s.finch.ID+"/updates", JSON{})
		feed := nextUpdate(t, socket, "feed")
		equal(t, "friends", feed.Friends, []string{s.wren.ID})
		equal(t, "the first page and the rest", []int{len(feed.Chirps), len(apitest.All[Chirp](t, s.finch.Client, feed.Next))}, []int{20, 25})

		robin := s.signUp(t, "robin")
		socket.Send(t, JSON{"oldest": chirps[10].Timestamp, "watch": []string{robin.ID}})
		if got := apitest.Messages(nextUpdate(t, socket, "feed").Chirps); !slices.Contains(got, "10") {
			t.Errorf("resuming gave only %q", got)
		}

		watched := robin.Post(t, "for @"+s.finch.ID)
		robin.Like(t, watched)
		seen := map[string]update{}
		for len(seen) < 3 {
			if u := apitest.Next[update](t, socket, 1)[0]; u.Kind == "notifications" || u.Chirp.UUID == watched.UUID || u.UUID == watched.UUID {
				seen[u.Kind] = u
			}
		}
		equal(t, "the chirp's author", seen["chirp"].Chirp.Name, "Test "+robin.ID)
		equal(t, "likes", seen["likes"].Likes, 1)
		equal(t, "the notified log", strings.Split(seen["notifications"].After, ":")[0], "activity")

		s.wren.Delete(t, chirps[44])
		equal(t, "deleted", nextUpdate(t, socket, "deleted").UUID, chirps[44].UUID)
		s.wren.Retry(t, "PATCH", "/api/users/"+s.wren.ID, JSON{"name": "Renamed"})
		equal(t, "renamed", nextUpdate(t, socket, "name").Name, "Renamed")
		s.finch.Unfollow(t, s.wren.ID)
		equal(t, "the feed after an unfollow", len(nextUpdate(t, socket, "feed").Chirps), 0)
	})
}

func TestABadFrameClosesTheSocket(t *testing.T) {
	anyone := apitest.New(systems.On(t, "sqlite").URL)
	for _, first := range []any{"text", JSON{"userIds": []string{"a/b"}}, JSON{"userIds": numbers(0, 5001)}, JSON{"fromTime": "yesterday"}} {
		apitest.Rest[Chirp](t, anyone.Dial(t, "/api/chirpstream/history", first), websocket.StatusPolicyViolation)
	}
	apitest.Rest[Chirp](t, anyone.Dial(t, "/api/chirpstream/live", strings.Repeat("x", 256<<10)), websocket.StatusMessageTooBig)
}
