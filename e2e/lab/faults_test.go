package lab_test

import (
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestWithEveryEventDeliveredTwiceVerifyAgrees(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		set(t, system, "deliver-twice", "on", "off")
		s := newScene(t, system)
		liked := s.wren.Do("PUT", s.chirp.Path()+"/likes/"+s.wren.ID, nil).Want(t, 200)
		testenv.Eventually(t, "each consumer of likes applies it twice", func() bool {
			times := map[string]int{}
			for _, span := range s.trace(t, liked) {
				times[span.Service+"/"+span.Attributes["consumer"]]++
			}
			return min(times["like/likers"], times["chirp/like-counts"], times["activity/like-counts"], times["activity/notify-likes"]) >= 2
		})
		if failed := system.Audit(t, system.Traffic(t)); len(failed) > 0 {
			t.Errorf("these failed: %v", failed)
		}
		profile := apitest.Get[apitest.Profile](t, s.wren.Client, "/api/users/"+s.wren.ID)
		if n := len(s.wren.Notifications(t)); profile.FollowerCount != 1 || n != 2 {
			t.Errorf("one follow and one like made %d followers and %d notifications", profile.FollowerCount, n)
		}
	})
}

func TestAFailingStoreLosesAndDoublesNothing(t *testing.T) {
	system := systems.On(t, "sqlite")
	traffic := system.Traffic(t)
	set(t, system, "fail-store", "15%", "off")
	system.MustRun(t, "recycle", "like/1")
	testenv.Eventually(t, "writes to the log fail", func() bool {
		return strings.Contains(metricsOf(t, system, "chirp"), `chirper_store_calls_total{op="append",outcome="error"}`)
	})
	traffic.Flow(t)
	system.MustRun(t, "set", "fail-store", "off")
	system.Audit(t, traffic)
}

func TestSlownessAndDelayHoldOnlyWhatTheyNameUntilTheyAreOff(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	feed := "/api/activity/" + s.finch.ID + "/feed"
	set(t, s.System, "like.slow", "1m", "off")
	s.wren.With("Chirper-Timeout", "300").Do("GET", s.chirp.Path()+"/likes", nil).Want(t, 503)
	s.finch.Do("GET", feed, nil).Want(t, 200)
	s.MustRun(t, "set", "slow", "off")
	s.wren.Do("GET", s.chirp.Path()+"/likes", nil).Want(t, 200)

	set(t, s.System, "like.delay-stream", "1m", "off")
	s.wren.Post(t, "on time")
	s.finch.Feed(t)
	s.wren.Like(t, s.chirp)
	late := s.finch.Do("GET", feed, nil)
	if chirps := apitest.As[[]apitest.Chirp](t, late); late.Header.Get("Chirper-Stale") == "" || len(chirps) != 2 || chirps[1].Likes != 1 {
		t.Errorf("with likes delayed: %s", late)
	}
	s.MustRun(t, "set", "like.delay-stream", "0")
	if likes := s.finch.Feed(t)[1].Likes; likes != 2 {
		t.Errorf("%d likes", likes)
	}
}
