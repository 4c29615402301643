package faults_test

import (
	"slices"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// An act is something that a user does, and the one service that it needs.
type act struct {
	needs, method, path string
	client              apitest.Client
	body                any
	shows               string
}

func (s scene) acts() map[string]act {
	finch, activity := s.finch.With("Friend-Token", s.finch.FriendToken(s.wren.ID)), "/api/activity/"+s.finch.ID
	account := JSON{"userId": testenv.Unique("robin_"), "name": "Test Robin", "password": apitest.Password}
	return map[string]act{
		"sign up":        {"friend", "POST", "/api/users", s.anyone, account, "Test Robin"},
		"sign in":        {"friend", "POST", "/api/login", s.anyone, JSON{"userId": s.wren.ID, "password": apitest.Password}, "token"},
		"follow":         {"friend", "PUT", "/api/users/" + s.wren.ID + "/friends/" + s.finch.ID, s.wren.Client, nil, "token"},
		"profile header": {"friend", "GET", "/api/users/" + s.finch.ID, s.anyone, nil, s.wren.ID},
		"post":           {"chirp", "POST", "/api/chirps/" + s.finch.ID, finch, JSON{"message": "meanwhile"}, "meanwhile"},
		"timeline":       {"chirp", "GET", "/api/chirps/" + s.wren.ID, s.anyone, nil, `"likesOffset"`},
		"like":           {"like", "PUT", s.chirp.Path() + "/likes/" + s.finch.ID, finch, nil, `"likes":2`},
		"likers":         {"like", "GET", s.chirp.Path() + "/likes", s.anyone, nil, s.wren.ID},
		"feed, by name":  {"activity", "GET", activity + "/feed", finch, nil, `"name":"Test ` + s.wren.ID},
		"feed's counts":  {"activity", "GET", activity + "/feed", finch, nil, `"likesOffset"`},
		"notifications":  {"activity", "GET", activity + "/notifications", finch, nil, "["},
		"upload":         {"media", "POST", "/api/media/" + s.finch.ID, finch, apitest.PNG(), "ticket"},
		"who is online":  {"presence", "GET", "/api/presence?users=" + s.wren.ID, finch, nil, `"online":false`},
		"search":         {"search", "GET", "/api/search/chirps?q=hello", s.anyone, nil, s.chirp.UUID},
		"sign out":       {"gateway", "POST", "/api/logout", s.anyone, nil, ""},
	}
}

// try takes a stale answer from presence, which is new, and from search, which can't know how far behind it is.
func (a act) try(t *testing.T) (answer apitest.Response) {
	if a.needs != "presence" && a.needs != "search" {
		return a.client.Retry(t, a.method, a.path, a.body)
	}
	testenv.Eventually(t, "an answer from "+a.needs, func() bool {
		answer = a.client.Do(a.method, a.path, a.body)
		return answer.Status == 200
	})
	return answer
}

// wantOnlyToWork tries every act. Those that need a service that is not up must be refused with a 503.
func (s scene) wantOnlyToWork(t *testing.T, up ...string) {
	t.Helper()
	for name, a := range s.acts() {
		if a.needs == "gateway" || slices.Contains(up, a.needs) {
			answer := a.try(t)
			if wantContains(t, string(answer.Body), a.shows); answer.Status/100 != 2 {
				t.Errorf("%s with only %v up: %s", name, up, answer)
			}
		} else if answer := a.client.Do(a.method, a.path, a.body); answer.Code() != "unavailable" || answer.Header.Get("Retry-After") == "" {
			t.Errorf("%s with only %v up: %s", name, up, answer)
		}
	}
}

func (s scene) wantTwoLikesEverywhere(t *testing.T) {
	t.Helper()
	s.finch.Like(t, s.chirp)
	s.MustRun(t, "verify")
	feed := s.finch.Feed(t)
	if inFeed, inChirp := feed[len(feed)-1].Likes, apitest.Get[apitest.Chirp](t, s.anyone, s.chirp.Path()).Likes; inFeed != 2 || inChirp != 2 {
		t.Errorf("the feed shows %d likes and the chirp %d", inFeed, inChirp)
	}
}

func TestWhatSurvives(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		for _, down := range services {
			t.Run(down, func(t *testing.T) {
				s := newScene(t, system)
				start := kill(t, system, down)
				testenv.Eventually(t, "the gateway misses it", func() bool { return s.anyone.Do("GET", "/api/status", nil).Status == 503 })
				s.wantOnlyToWork(t, slices.DeleteFunc(slices.Clone(services), func(name string) bool { return name == down })...)
				start()
				s.wantTwoLikesEverywhere(t)
			})
		}
	})
}

// Each service starts, and serves from its own data, while all the others are dead.
func TestGuaranteeIsolated(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		s := newScene(t, system)
		// Offsets of writes whose readers can't catch up just now would only make reads wait.
		s.anyone, s.wren.Client, s.finch.Client = s.anyone.With("Chirper-After", ""), s.wren.With("Chirper-After", ""), s.finch.With("Chirper-After", "")
		system.MustRun(t, "verify")
		startAll := kill(t, system, services...)
		for _, alone := range []string{"search", "presence", "media", "activity", "chirp", "like", "friend"} {
			system.MustRun(t, "start", alone)
			apitest.New("http://"+system.Instance(t, alone, 1).Addr).Do("GET", "/readyz", nil).Want(t, 200)
			s.wantOnlyToWork(t, alone)
			system.MustRun(t, "kill", alone)
		}
		startAll()
		s.wantTwoLikesEverywhere(t)
	})
}

func TestStreamsFlowWhileTheGatewayIsDown(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		s := newScene(t, system)
		start := kill(t, system, "gateway")
		if answer := s.anyone.Do("GET", "/healthz", nil); answer.Status != 0 {
			t.Errorf("the dead gateway answered: %s", answer)
		}
		s.finch.At("http://"+system.Instance(t, "like", 1).Addr).Like(t, s.chirp)
		if likes := apitest.Get[apitest.Chirp](t, s.finch.At("http://"+system.Instance(t, "chirp", 1).Addr).Client, s.chirp.Path()).Likes; likes != 2 {
			t.Errorf("the chirp service shows %d likes", likes)
		}
		start()
		system.AwaitWhole(t)
		s.wantTwoLikesEverywhere(t)
	})
}

func TestAnOpenSocketOutlivesARestartUpstream(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		s := newScene(t, system)
		socket := s.finch.Dial(t, "/api/activity/"+s.finch.ID+"/live", nil)
		apitest.Next[apitest.Chirp](t, socket, 1)
		start := kill(t, system, "chirp")
		if c := consumerOf(t, system, "activity/timelines"); c.State != "waiting" {
			t.Errorf("with its source down: %+v", c)
		}
		if c := consumerOf(t, system, "chirp/like-counts"); c.State != "down" {
			t.Errorf("with its service down: %+v", c)
		}
		start()
		s.wren.Post(t, "back again")
		wantContains(t, apitest.Next[apitest.Chirp](t, socket, 1)[0].Message, "back again")
	})
}
