package lab_test

import (
	"fmt"
	"maps"
	"reflect"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestBothDesignsGiveTheSameAnswersWhileAllIsUp(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	for i := range 4 {
		s.wren.Like(t, s.wren.Post(t, fmt.Sprint("wren ", i)))
		s.finch.Post(t, fmt.Sprint("finch ", i))
	}
	read := func() (pages []any) {
		for _, path := range []string{"/api/activity/" + s.finch.ID + "/feed?limit=3", "/api/chirps/" + s.wren.ID + "?limit=2", s.chirp.Path()} {
			for path != "" {
				page := s.finch.Retry(t, "GET", path, nil).Want(t, 200)
				pages, path = append(pages, apitest.As[any](t, page), page.Next()), page.Next()
			}
		}
		return pages
	}
	usual := read()
	set(t, s.System, " MODE", "Sync ", "async")
	if naive := read(); !reflect.DeepEqual(naive, usual) || len(usual) != 2*(3+3+1) {
		t.Errorf("the usual design gives\n%v\nand the naive one\n%v", usual, naive)
	}
	s.wren.Do("PUT", s.finch.Post(t, "not for wren").Path()+"/likes/"+s.wren.ID, nil).WantProblem(t, 403, "friend_token_invalid")

	s.finch.Do("PUT", "/api/users/"+s.finch.ID+"/mutes/"+s.wren.ID, nil).Want(t, 204)
	feed := apitest.As[[]struct{ UserID string }](t, s.finch.Retry(t, "GET", "/api/activity/"+s.finch.ID+"/feed", nil).Want(t, 200))
	for _, c := range feed {
		if c.UserID == s.wren.ID {
			t.Errorf("the naive feed has a chirp of someone muted: %v", feed)
		}
	}
}

func TestAFailureSpreadsOnlyInTheNaiveDesign(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	works := func() map[string]bool {
		return map[string]bool{
			"feed":   s.finch.Do("GET", "/api/activity/"+s.finch.ID+"/feed", nil).Status == 200,
			"chirps": s.finch.Do("GET", "/api/chirps/"+s.wren.ID, nil).Status == 200,
			"like":   s.finch.With("Friend-Token", s.finch.FriendToken(s.wren.ID)).Do("PUT", s.chirp.Path()+"/likes/"+s.finch.ID, nil).Status == 200,
			"post":   s.wren.Do("POST", "/api/chirps/"+s.wren.ID, apitest.JSON{"message": "still here"}).Status == 201,
		}
	}
	for victim, broken := range map[string]map[string][]string{
		"friend": {"sync": {"feed", "like"}, "async": {}},
		"like":   {"sync": {"feed", "like", "chirps"}, "async": {"like"}},
		"chirp":  {"sync": {"feed", "chirps", "post"}, "async": {"chirps", "post"}},
	} {
		s.MustRun(t, "kill", victim)
		for _, mode := range []string{"sync", "async"} {
			s.MustRun(t, "set", "mode", mode)
			want := map[string]bool{"feed": true, "chirps": true, "like": true, "post": true}
			for _, name := range broken[mode] {
				want[name] = false
			}
			if got := works(); !maps.Equal(got, want) {
				t.Errorf("with %s down in mode %s: %v; want %v", victim, mode, got, want)
			}
		}
		s.MustRun(t, "start", victim)
	}
}

func TestASettingReachesAnInstanceThatWasDownAndOutlastsTheGateway(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	s.MustRun(t, "kill", "chirp")
	set(t, s.System, "mode", "sync", "async")
	s.MustRun(t, "kill", "gateway")
	s.MustRun(t, "kill", "like")
	t.Cleanup(func() { s.MustRun(t, "start", "like") })
	s.MustRun(t, "start", "gateway")
	s.MustRun(t, "start", "chirp")
	testenv.Eventually(t, "chirp asks like", func() bool { return s.wren.Do("GET", s.chirp.Path(), nil).Code() == "unavailable" })
	s.MustRun(t, "set", "mode", "async")
	s.wren.Do("GET", s.chirp.Path(), nil).Want(t, 200)
}

func TestSetNamesWhatIsWrong(t *testing.T) {
	system := systems.On(t, "sqlite")
	wantRefusal(t, system, "mode takes async or sync", "set", "mode", "fast")
	wantRefusal(t, system, "choose from mode, log-level", "set", "mood/x", "sync")
	wantRefusal(t, system, "VALUE is missing", "set", "mode")
	wantRefusal(t, system, "KEY is missing", "set", " ", "sync")
}
