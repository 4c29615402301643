package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestSignUpThenSignInAtOnce(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		id := testenv.Unique("robin_")
		account := JSON{"userId": " @" + strings.ToUpper(id), "name": " Test Robin\r\n", "password": apitest.Password, "unknown": 1}
		created := s.anyone.Retry(t, "POST", "/api/users", account).Want(t, 201)
		equal(t, "the user", string(created.Body), `{"userId":"`+id+`","name":"Test Robin","bio":"","friends":[],"followerCount":0}`+"\n")

		signedIn := apitest.New(s.URL).Do("POST", "/api/login", account).Want(t, 200)
		cookie, err := http.ParseSetCookie(signedIn.Header.Get("Set-Cookie"))
		if err != nil || !cookie.HttpOnly || cookie.MaxAge < 29*24*3600 {
			t.Fatalf("the cookie is %v (%v)", cookie, err)
		}
		browser := s.anyone.With("Cookie", cookie.Name+"="+cookie.Value)
		browser.Retry(t, "GET", "/api/activity/%40"+strings.ToUpper(id)+"/feed", nil).Want(t, 200)
		browser.Dial(t, "/api/activity/"+id+"/live", nil)
		if cleared := browser.Do("POST", "/api/logout", nil).Want(t, 204).Header.Get("Set-Cookie"); !strings.Contains(cleared, "Max-Age=0") {
			t.Errorf("logout set %q", cleared)
		}
	})
}

func TestOneOfManySignUpsGetsAnID(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		account, statuses := JSON{"userId": testenv.Unique("robin_"), "name": "Test", "password": apitest.Password}, make([]int, 4)
		atOnce(len(statuses), func(i int) { statuses[i] = s.anyone.Retry(t, "POST", "/api/users", account).Status })
		equal(t, "the statuses", slices.Sorted(slices.Values(statuses)), []int{201, 409, 409, 409})
	})
}

func TestASignUpIsARepeatOnlyWithTheSamePassword(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		id := testenv.Unique("robin_")
		signUp := func(password string) apitest.Response {
			return s.anyone.With("Idempotency-Key", "k").Retry(t, "POST", "/api/users", JSON{"userId": id, "name": "Test", "password": password})
		}
		first := signUp(apitest.Password).Want(t, 201)
		signUp("another password").WantProblem(t, 422, "idempotency_key_reused")
		equal(t, "the repeat", string(signUp(apitest.Password).Want(t, 201).Body), string(first.Body))
		if s.Store == "sqlite" { // The two answers tell a right guess from a wrong one, so they count as sign-ins.
			testenv.Eventually(t, "guesses to be limited", func() bool { return signUp("another password").Status == 429 })
		}
	})
}

func TestASignUpMayListFriends(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		id := testenv.Unique("robin_")
		signUp := func(friends ...string) apitest.Response {
			return s.anyone.Retry(t, "POST", "/api/users", JSON{"userId": id, "name": "Test", "password": apitest.Password, "friends": friends})
		}
		signUp(s.wren.ID, "nobody").WantProblem(t, 404, "not_found")
		signUp(id).WantProblem(t, 400, "invalid_request")
		signUp(slices.Repeat([]string{s.wren.ID}, 101)...).WantProblem(t, 400, "invalid_request")
		s.anyone.Retry(t, "GET", "/api/users/"+id, nil).WantProblem(t, 404, "not_found")

		signUp(s.wren.ID, s.finch.ID, strings.ToUpper(s.wren.ID)).Want(t, 201)
		equal(t, "friends", apitest.Get[apitest.Profile](t, s.anyone, "/api/users/"+id).Friends, []string{s.wren.ID, s.finch.ID})
		equal(t, "followers, one a page", apitest.All[string](t, s.anyone, "/api/users/"+s.wren.ID+"/followers?limit=1"), []string{s.finch.ID, id})
	})
}

func TestAnEditReachesTheFeed(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		s.wren.Post(t, "hello")
		s.wren.Retry(t, "PATCH", "/api/users/"+s.wren.ID, JSON{"bio": "sings"}).Want(t, 200)
		edited := s.wren.Retry(t, "PATCH", "/api/users/"+s.wren.ID, JSON{"name": "<b>Renamed</b>"}).Want(t, 200)
		want := apitest.Profile{UserID: s.wren.ID, Name: "<b>Renamed</b>", Bio: "sings", Friends: []string{}, FollowerCount: 1}
		equal(t, "the profile", apitest.Get[apitest.Profile](t, s.anyone, "/api/users/"+s.wren.ID), want)
		equal(t, "the answer's bio", apitest.As[apitest.Profile](t, edited).Bio, "sings")
		equal(t, "the name in a feed", s.finch.Feed(t)[0].Name, want.Name)
	})
}

func TestFollows(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		friends := "/api/users/" + s.finch.ID + "/friends/"
		s.finch.Retry(t, "PUT", friends+"nobody", nil).WantProblem(t, 404, "not_found")
		s.finch.Retry(t, "PUT", friends+s.finch.ID, nil).WantProblem(t, 400, "invalid_request")

		tokens := apitest.Get[[]struct{ FriendID, Token, ExpiresAt string }](t, s.finch.Client, "/api/users/"+s.finch.ID+"/friend-tokens")
		if len(tokens) != 1 || tokens[0].FriendID != s.wren.ID || tokens[0].ExpiresAt == "" {
			t.Fatalf("the tokens are %+v", tokens)
		}
		s.finch.With("Friend-Token", tokens[0].Token).Retry(t, "PUT", s.wren.Post(t, "hello").Path()+"/likes/"+s.finch.ID, nil).Want(t, 200)
	})
}

func TestTwoUnfollowsAtOnceCountOnce(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		robin := s.signUp(t, "robin")
		robin.Follow(t, s.wren.ID)
		atOnce(2, func(int) { s.finch.Unfollow(t, s.wren.ID) })
		s.finch.Unfollow(t, s.wren.ID) // Its offset is sure to be the last.
		equal(t, "the count", apitest.Get[apitest.Profile](t, s.anyone, "/api/users/"+s.wren.ID).FollowerCount, 1)
		equal(t, "the list", apitest.All[string](t, s.anyone, "/api/users/"+s.wren.ID+"/followers"), []string{robin.ID})
		equal(t, "followed by robin", apitest.Get[apitest.Profile](t, robin.Client, "/api/users/"+s.wren.ID).Followed, true)
		equal(t, "followed by finch", apitest.Get[apitest.Profile](t, s.finch.Client, "/api/users/"+s.wren.ID).Followed, false)
	})
}

func TestFailedSignInsAreThrottled(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		var answer apitest.Response
		for range 30 {
			if answer = s.anyone.Retry(t, "POST", "/api/login", JSON{"userId": s.wren.ID, "password": "short"}); answer.Status != 401 {
				break
			}
		}
		if answer.WantProblem(t, 429, "rate_limited").Header.Get("Retry-After") == "" {
			t.Error("there is no Retry-After")
		}
		s.anyone.Retry(t, "POST", "/api/login", JSON{"userId": s.finch.ID, "password": "not the password"}).WantProblem(t, 401, "wrong_password")
		s.anyone.SignIn(t, s.finch.ID, apitest.Password)
	})
}
