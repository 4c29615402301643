package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestAChirpOnTheWire(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		posted := s.wren.Post(t, " 🐦 @Robin #Dawn https://example.org\r\n")
		timestamp, _ := posted.Timestamp.MarshalJSON()
		want := fmt.Sprintf(`{"userId":%q,"uuid":%q,"message":"🐦 @Robin #Dawn https://example.org","timestamp":%s,`+
			`"mentions":[{"value":"robin","start":5,"end":11}],"hashtags":[{"value":"dawn","start":12,"end":17}],`+
			`"urls":[{"value":"https://example.org","start":18,"end":37}],"likes":0,"replies":0,"reposts":0}`, s.wren.ID, posted.UUID, timestamp)
		equal(t, "the chirp", strings.TrimSpace(string(s.anyone.Retry(t, "GET", posted.Path(), nil).Body)), want)
		equal(t, "the list", strings.TrimSpace(string(s.anyone.Retry(t, "GET", "/api/chirps/"+s.wren.ID, nil).Body)), "["+want+"]")
		equal(t, "an empty list", strings.TrimSpace(string(s.anyone.Retry(t, "GET", "/api/chirps/"+s.finch.ID, nil).Body)), "[]")
	})
}

func TestThirtyChirpsInPagesOfTwenty(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		var want []string
		for i := range 30 {
			want = slices.Insert(want, 0, []apitest.User{s.wren, s.finch}[i%2].Post(t, fmt.Sprint(i)).Message)
		}
		first := s.finch.Retry(t, "GET", "/api/activity/"+s.finch.ID+"/feed", nil)
		s.wren.Post(t, "between two pages")
		second := s.finch.Retry(t, "GET", first.Next(), nil)
		equal(t, "the first page", apitest.Messages(apitest.As[[]Chirp](t, first)), want[:20])
		equal(t, "the second page", apitest.Messages(apitest.As[[]Chirp](t, second)), want[20:])
		equal(t, "the link after the last page", second.Next(), "")
		equal(t, "a huge limit", len(apitest.Get[[]Chirp](t, s.anyone, "/api/chirps/"+s.wren.ID+"?limit=99999999999999999999")), 16)
	})
}

func TestAFollowShowsOlderChirpsAndAnUnfollowRemovesThem(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		s.finch.Post(t, "older")
		s.wren.Post(t, "own")
		equal(t, "before", apitest.Messages(s.wren.Feed(t)), []string{"own"})
		s.wren.Follow(t, s.finch.ID)
		equal(t, "following", apitest.Messages(s.wren.Feed(t)), []string{"own", "older"})
		s.wren.Unfollow(t, s.finch.ID)
		equal(t, "after", apitest.Messages(s.wren.Feed(t)), []string{"own"})
	})
}

// Verify folds the log afresh, so it shows what a rebuild would give.
func TestCreateDeleteCreateStaysDeleted(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		id := uuid.NewString()
		post := func(id, message string) apitest.Response {
			return s.wren.Retry(t, "POST", "/api/chirps/"+s.wren.ID, JSON{"uuid": id, "message": message})
		}
		first := post(id, "hello").Want(t, 201)
		equal(t, "the same uuid", string(post(strings.ToUpper(id), "hello ").Want(t, 201).Body), string(first.Body))
		post(id, "another text").WantProblem(t, 409, "chirp_exists")

		chirp := apitest.As[Chirp](t, first)
		s.wren.Delete(t, chirp)
		post(id, "hello").Want(t, 201)
		s.wren.Retry(t, "GET", chirp.Path(), nil).WantProblem(t, 404, "not_found")
		s.wren.Retry(t, "DELETE", chirp.Path(), nil).WantProblem(t, 404, "not_found")
		equal(t, "the timeline", len(apitest.Get[[]Chirp](t, s.anyone, "/api/chirps/"+s.wren.ID)), 0)
		equal(t, "the feed", len(s.finch.Feed(t)), 0)
		s.MustRun(t, "verify")
	})
}

func TestARetryBesideTheFirstTryMakesOneChirp(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		keyed, bodies := s.wren.With("Idempotency-Key", "the same for both users"), make([]string, 8)
		atOnce(len(bodies), func(i int) {
			answer := keyed.Retry(t, "POST", "/api/chirps/"+s.wren.ID, JSON{"message": "once"})
			bodies[i] = fmt.Sprint(answer.Status, answer.Header.Get("Chirper-Offset"), string(answer.Body))
		})
		if distinct := slices.Compact(bodies); len(distinct) != 1 || !strings.HasPrefix(distinct[0], "201chirp:") {
			t.Errorf("the answers are %q", distinct)
		}
		keyed.Retry(t, "POST", "/api/chirps/"+s.wren.ID, JSON{"message": "another"}).WantProblem(t, 422, "idempotency_key_reused")
		keyed.Bearer(s.finch.Token).Retry(t, "POST", "/api/chirps/"+s.finch.ID, JSON{"message": "mine"}).Want(t, 201)
		equal(t, "the feed", apitest.Messages(s.finch.Feed(t)), []string{"mine", "once"})
	})
}

func TestALateRetryUndoesNothing(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		chirp := s.wren.Post(t, "hello")
		s.finch.Like(t, chirp)
		keyed := s.finch.With("Idempotency-Key", "k").With("Friend-Token", s.finch.FriendToken(s.wren.ID))
		like, follow := chirp.Path()+"/likes/"+s.finch.ID, "/api/users/"+s.finch.ID+"/friends/"+s.wren.ID
		liked, followed := keyed.Retry(t, "PUT", like, nil).Want(t, 200), keyed.Retry(t, "PUT", follow, nil).Want(t, 200)
		edit := func() string {
			return string(s.wren.With("Idempotency-Key", "k").Retry(t, "PATCH", "/api/users/"+s.wren.ID, JSON{"bio": "sings"}).Want(t, 200).Body)
		}
		edited := edit()
		s.finch.Unlike(t, chirp)
		s.finch.Unfollow(t, s.wren.ID)
		equal(t, "followers", apitest.Get[apitest.Profile](t, s.anyone, "/api/users/"+s.wren.ID).FollowerCount, 0)

		equal(t, "the edit again", edit(), edited)
		equal(t, "the like again", string(keyed.With("Friend-Token", "").Retry(t, "PUT", like, nil).Body), string(liked.Body))
		equal(t, "the follow again", string(keyed.Retry(t, "PUT", follow, nil).Body), string(followed.Body))
		keyed.Retry(t, "DELETE", like, nil).WantProblem(t, 422, "idempotency_key_reused")
		equal(t, "likes with the author's own", s.wren.Like(t, chirp), 1)
		equal(t, "friends", apitest.Get[apitest.Profile](t, s.anyone, "/api/users/"+s.finch.ID).Friends, []string{})
	})
}

func TestLikesReachBothCopies(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		chirp := s.wren.Post(t, "hello")
		equal(t, "totals", []int{s.finch.Like(t, chirp), s.finch.Like(t, chirp), s.wren.Like(t, chirp)}, []int{1, 1, 2})
		atOnce(2, func(int) { s.wren.Unlike(t, chirp) })
		s.finch.Like(t, Chirp{UserID: s.finch.ID, UUID: chirp.UUID}) // It names the wrong author.

		for _, reader := range []apitest.User{s.finch, s.wren} {
			for _, seen := range []Chirp{reader.Feed(t)[0], apitest.Get[Chirp](t, reader.Client, chirp.Path())} {
				if seen.Likes != 1 || *seen.Liked != (reader.ID == s.finch.ID) {
					t.Errorf("%s sees %d likes, liked %v", reader.ID, seen.Likes, *seen.Liked)
				}
			}
		}
		equal(t, "likers", apitest.All[string](t, s.anyone, chirp.Path()+"/likes"), []string{s.finch.ID})
	})
}

func TestAReadThatWaitsInVainIsMarkedStale(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		for after, stale := range map[string]string{"like:0:999999, chirp:1:0": "true", "friend:0:999999": "true", "activity:0:999999": "", "chirp:0:0": ""} {
			answer := s.anyone.With("Chirper-After", after).Do("GET", "/api/chirps/"+s.wren.ID, nil).Want(t, 200)
			equal(t, after, answer.Header.Get("Chirper-Stale"), stale)
		}
		answer := s.wren.With("Chirper-After", "chirp:0:999999").Do("GET", "/api/activity/"+s.wren.ID+"/notifications", nil)
		equal(t, "notifications", answer.Want(t, 200).Header.Get("Chirper-Stale"), "")
	})
}

func TestNotifications(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		kept, deleted := s.wren.Post(t, "kept, by @"+s.wren.ID), s.wren.Post(t, "deleted")
		s.finch.Like(t, kept)
		s.finch.Unlike(t, kept)
		s.finch.Unfollow(t, s.wren.ID)
		s.finch.Follow(t, s.wren.ID)
		for _, chirp := range []Chirp{kept, deleted, {UserID: s.wren.ID, UUID: uuid.NewString()}} {
			s.finch.Like(t, chirp)
		}
		s.wren.Like(t, kept)
		s.wren.Delete(t, deleted)
		s.finch.Post(t, "@"+s.wren.ID+" and again @"+strings.ToUpper(s.wren.ID))
		s.MustRun(t, "verify") // It waits for the notifiers.

		path := "/api/activity/" + s.wren.ID + "/notifications"
		var all []apitest.Notification
		testenv.Eventually(t, "three notifications, read one a page", func() bool {
			all = apitest.All[apitest.Notification](t, s.wren.Client, path+"?limit=1")
			return len(all) >= 3
		})
		var kinds []string
		for _, n := range all {
			if kinds = append(kinds, n.Kind); n.ActorID != s.finch.ID || n.Read || (n.Chirp == nil) != (n.Kind == "follow") {
				t.Errorf("%+v", n)
			}
		}
		equal(t, "kinds", slices.Sorted(slices.Values(kinds)), []string{"follow", "like", "mention"})

		s.wren.Retry(t, "POST", path+"/read", JSON{"upTo": all[1].ID}).Want(t, 204)
		all = s.wren.Notifications(t)
		equal(t, "read", []bool{all[0].Read, all[1].Read, all[2].Read}, []bool{false, true, true})
	})
}

func TestANewAccountInheritsNoMention(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		id := s.wren.ID + "2"
		s.finch.Post(t, "Is there an @"+id+"?")
		heir := s.anyone.SignUp(t, id)
		welcome := s.finch.Post(t, "Now there is: @"+id)
		s.MustRun(t, "verify") // It waits for the notifiers.
		testenv.Eventually(t, "only the later mention is shown", func() bool {
			all := heir.Notifications(t)
			return len(all) == 1 && all[0].Chirp.UUID == welcome.UUID
		})
	})
}

func TestAPileOfHiddenNotificationsIsPassedInSteps(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	s.MustRun(t, "verify")
	atOnce(41, func(int) {
		for range 21 {
			s.finch.Like(t, Chirp{UserID: s.wren.ID, UUID: uuid.NewString()})
		}
	})
	testenv.Eventually(t, "an empty page with a link", func() bool {
		first := s.wren.Retry(t, "GET", "/api/activity/"+s.wren.ID+"/notifications", nil)
		return first.Next() != "" && len(apitest.As[[]any](t, first)) == 0
	})
	equal(t, "what lies behind", s.wren.Notifications(t)[0].Kind, "follow")
}

func TestBadInputIsNamed(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	chirps := "/api/chirps/" + s.wren.ID
	for _, c := range []struct {
		method, path string
		body         any
		status       int
		detail       string
	}{
		{"POST", chirps, JSON{"message": " \n"}, 400, "the message is empty"},
		{"POST", chirps, JSON{"message": strings.Repeat("é", 281)}, 400, "281 characters"},
		{"POST", chirps, JSON{"message": 7}, 400, "can't be a JSON number"},
		{"POST", chirps, JSON{"message": "hi", "uuid": "7"}, 400, "not a uuid"},
		{"POST", chirps, JSON{"message": "hi", "userId": s.finch.ID}, 400, "userId"},
		{"POST", chirps, `{"message":`, 400, "not JSON"},
		{"POST", chirps, `[]`, 400, "JSON object"},
		{"POST", chirps, "{\"message\":\"caf\xe9\"}", 400, "not UTF-8"},
		{"POST", chirps, JSON{"message": strings.Repeat("x", 256<<10)}, 413, "256 KiB"},
		{"POST", "/api/users", JSON{"userId": "Live", "name": "x", "password": apitest.Password}, 400, "reserved"},
		{"POST", "/api/users", JSON{"userId": "robin", "name": "x"}, 400, "password"},
		{"POST", "/api/activity/" + s.wren.ID + "/notifications/read", JSON{}, 400, "upTo"},
		{"POST", "/api/activity/" + s.wren.ID + "/notifications/read", JSON{"upTo": 1.5}, 400, "must be a whole number"},
		{"PATCH", "/api/users/" + s.wren.ID, JSON{"name": ""}, 400, "the name is empty"},
		{"GET", chirps + "?limit=0", nil, 400, "limit"},
		{"GET", chirps + "?cursor=%ff", nil, 400, "cursor"},
		{"GET", "/api/chirps/a%2Fb", nil, 400, "not a user id"},
		{"GET", "/api/chirpstream/live", nil, 400, "WebSocket"},
	} {
		if answer := s.wren.Retry(t, c.method, c.path, c.body); answer.Status != c.status || !strings.Contains(string(answer.Body), c.detail) {
			t.Errorf("%s; want %d and %q", answer, c.status, c.detail)
		}
	}
	s.wren.With("Idempotency-Key", strings.Repeat("k", 256)).Do("POST", chirps, JSON{"message": "hi"}).WantProblem(t, 400, "invalid_request")
	s.wren.With("Chirper-After", "soon").Do("GET", chirps, nil).WantProblem(t, 400, "invalid_request")
	equal(t, "chirps after all that", len(s.wren.Feed(t)), 0)
}
