package api_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/token"
)

func keysOf(t *testing.T, s scene) *token.Keys {
	secret, err := token.ReadSecret(filepath.Join(s.Data, "secret"))
	if err != nil {
		t.Fatal(err)
	}
	return token.NewKeys(secret)
}

func TestNobodyActsAsAnother(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	chirp, wren := s.wren.Post(t, "hello"), s.wren.ID
	real, mine := strings.Split(s.wren.Token, "."), strings.Split(s.finch.Token, ".")
	badTokens := []string{
		"",
		"garbage",
		real[0] + "." + real[1] + "." + mine[2],
		base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + real[1] + ".",
		token.NewKeys([]byte("the secret of another system")).Session(wren, time.Now()).Token,
		keysOf(t, s).Session(wren, time.Now().Add(-31*24*time.Hour)).Token,
		keysOf(t, s).Scoped(token.Scope(wren), time.Hour),
		s.finch.FriendToken(wren),
		s.Token(t, "streams"),
	}
	operator := s.anyone.Bearer(s.Token(t, "operator"))
	for _, route := range []string{
		"PATCH /api/users/" + wren, "GET /api/users/" + wren + "/friend-tokens", "POST /api/users/" + wren + "/friends",
		"PUT /api/users/" + wren + "/friends/" + s.finch.ID, "DELETE /api/users/" + wren + "/friends/" + s.finch.ID,
		"POST /api/chirps/" + wren, "POST /api/chirps/live/" + wren, "DELETE " + chirp.Path(),
		"PUT " + chirp.Path() + "/likes/" + wren, "DELETE " + chirp.Path() + "/likes/" + wren,
		"GET /api/activity/" + wren + "/feed", "GET /api/activity/" + wren + "/notifications", "POST /api/activity/" + wren + "/notifications/read",
		"GET /api/activity/" + wren + "/live", "GET /api/activity/" + wren + "/history", "GET /api/activity/" + wren + "/updates",
	} {
		method, path, _ := strings.Cut(route, " ")
		body := JSON{"message": "forged", "name": "forged", "friendId": s.finch.ID, "upTo": 1}
		s.finch.Retry(t, method, path, body).WantProblem(t, 403, "forbidden")
		for _, bad := range badTokens {
			s.anyone.Bearer(bad).Retry(t, method, path, body).WantProblem(t, 401, "unauthorized")
		}
		if route != "DELETE "+chirp.Path() { // An operator may delete any chirp.
			operator.Retry(t, method, path, body).WantProblem(t, 401, "unauthorized")
		}
	}
}

func TestALikeNeedsTheRightFriendToken(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	keys, chirp := keysOf(t, s), s.wren.Post(t, "hello")
	for bad, code := range map[string]string{
		"":            "friend_token_invalid",
		s.finch.Token: "friend_token_invalid",
		keys.Friend("robin", s.wren.ID, time.Now()).Token:                                       "friend_token_invalid",
		keys.Friend(s.finch.ID, "robin", time.Now()).Token:                                      "friend_token_invalid",
		keys.Friend(s.wren.ID, s.finch.ID, time.Now()).Token:                                    "friend_token_invalid",
		token.NewKeys([]byte("another secret")).Friend(s.finch.ID, s.wren.ID, time.Now()).Token: "friend_token_invalid",
		keys.Friend(s.finch.ID, s.wren.ID, time.Now().Add(-61*time.Minute)).Token:               "friend_token_expired",
	} {
		s.finch.With("Idempotency-Key", "k").With("Friend-Token", bad).Retry(t, "PUT", chirp.Path()+"/likes/"+s.finch.ID, nil).WantProblem(t, 403, code)
	}
	// A refusal of the token is not remembered under the key, so a client can fetch a new one and retry.
	s.finch.Client = s.finch.With("Idempotency-Key", "k")
	equal(t, "likes", s.finch.Like(t, chirp), 1)
}

func TestStreamsAndInternalRoutesNeedTheirTokens(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	streams, operator := s.Token(t, "streams"), s.Token(t, "operator")
	instance := apitest.New("http://" + s.Instance(t, "like", 1).Addr)

	for _, c := range []apitest.Client{s.anyone, instance} {
		for _, bad := range []string{"", s.wren.Token, keysOf(t, s).Scoped(token.Streams, -time.Minute)} {
			_, answer := c.Bearer(bad).TryDial(t, "/api/streams/like")
			answer.WantProblem(t, 401, "unauthorized")
		}
		c.Dial(t, "/api/streams/like?token="+streams, nil)
		c.Bearer(operator).Dial(t, "/api/streams/like", nil)
	}
	for _, route := range []string{"GET /api/operator/consumers", "POST /api/operator/verify", "GET /api/operator/processes", "GET /internal/locator"} {
		method, path, _ := strings.Cut(route, " ")
		s.wren.Do(method, path, nil).WantProblem(t, 401, "unauthorized")
		s.anyone.Bearer(streams).Do(method, path, nil).WantProblem(t, 403, "forbidden")
	}
	s.anyone.Bearer(operator).Do("GET", "/internal/locator", nil).WantProblem(t, 403, "forbidden")

	member := keysOf(t, s).Scoped(token.Member, time.Hour)
	instance.Do("GET", "/internal/consumers", nil).WantProblem(t, 401, "unauthorized")
	instance.Bearer(member).Do("GET", "/internal/consumers", nil).Want(t, 200)
	for _, path := range []string{"/internal/consumers", "/api/../internal/consumers", "/api/chirps/../../internal/consumers", "/api/chirps/..%2f..%2finternal/consumers"} {
		if answer := s.anyone.Bearer(member).Do("GET", path, nil); answer.Status != 404 && answer.Status != 400 {
			t.Errorf("through the gateway: %s", answer)
		}
	}
}

func TestOtherSitesCanNotUseTheCookie(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	browser, post, live := s.anyone.With("Cookie", "chirper_session="+s.wren.Token), "/api/chirps/"+s.wren.ID, "/api/activity/"+s.wren.ID+"/live"
	for _, origin := range []string{"http://127.0.0.1:1", "null"} {
		browser.With("Origin", origin).Do("POST", post, JSON{"message": "hi"}).WantProblem(t, 403, "cross_origin")
		_, answer := browser.With("Origin", origin).TryDial(t, live)
		answer.WantProblem(t, 403, "cross_origin")
	}
	browser.With("Origin", s.URL).Retry(t, "POST", post, JSON{"message": "hi"}).Want(t, 201)
	browser.With("Origin", s.URL).Dial(t, live, nil)
}

func TestNoPasswordOrHashShows(t *testing.T) {
	play(t, func(t *testing.T, s scene) {
		s.anyone.Retry(t, "POST", "/api/login", JSON{"userId": s.wren.ID, "password": apitest.Password + "?"})
		stream := s.MustRun(t, "tail", "friend", "--no-follow")
		if !strings.Contains(stream, `"data":{"userId":"`+s.wren.ID+`","name":"Test `+s.wren.ID+`","account":`) {
			t.Fatalf("the stream lacks the sign-up: %.500s", stream)
		}
		stored, _ := os.ReadFile(filepath.Join(s.Data, "friend.db-wal"))
		if strings.Contains(string(stored), apitest.Password) {
			t.Error("the password is stored")
		}
		for _, hidden := range []string{"argon2", "PasswordSet", "SessionStarted", apitest.Password, s.wren.Token} {
			if strings.Contains(stream, hidden) || strings.Contains(s.Log(), hidden) {
				t.Errorf("%q is in the stream or the log", hidden)
			}
		}
	})
}
