package lab_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

type span struct {
	ID, Parent, Name, Service string
	Attributes                map[string]string
}

func (s scene) trace(t *testing.T, answer apitest.Response) []span {
	return apitest.Get[[]span](t, s.operator, "/api/operator/traces/"+answer.Header.Get("Chirper-Trace"))
}

func TestARequestIsFollowedFromTheGatewayToEachConsumer(t *testing.T) {
	const id = "4bf92f3577b34da6a3ce929d0e0e4736"
	s := newScene(t, systems.On(t, "sqlite"))
	chirp := s.wren.Post(t, "follow this")
	liked := s.finch.With("Friend-Token", s.finch.FriendToken(s.wren.ID)).With("traceparent", "00-"+id+"-00f067aa0ba902b7-01").
		Do("PUT", chirp.Path()+"/likes/"+s.finch.ID, nil).Want(t, 200)

	const route = "PUT /api/chirps/{id}/{uuid}/likes/{likerId}"
	const commit = "gateway: " + route + " > like: " + route + " > like: commit to like > "
	want := []string{
		commit + "activity: like-counts applies ChirpLiked",
		commit + "activity: notify-likes applies ChirpLiked > activity: notifications applies Notified",
		commit + "chirp: like-counts applies ChirpLiked",
		commit + "like: likers applies ChirpLiked",
	}
	var paths []string
	defer func() { t.Log(strings.Join(paths, "\n")) }()
	testenv.Eventually(t, "the whole trace", func() bool {
		spans := s.trace(t, liked)
		var pathOf func(span) string
		pathOf = func(own span) string {
			if i := slices.IndexFunc(spans, func(s span) bool { return s.ID == own.Parent }); i >= 0 {
				return pathOf(spans[i]) + " > " + own.Service + ": " + own.Name
			}
			return own.Service + ": " + own.Name
		}
		paths = nil
		for _, one := range spans {
			paths = append(paths, pathOf(one))
		}
		return !slices.ContainsFunc(want, func(path string) bool { return !slices.Contains(paths, path) })
	})
	for _, log := range []string{"like", "activity"} {
		if n := strings.Count(s.MustRun(t, "tail", log, "--no-follow"), `"traceparent":"00-`+id); n != 1 {
			t.Errorf("%d events of the %s log carry the trace", n, log)
		}
	}
	s.operator.Do("GET", "/api/operator/traces/xyz", nil).WantProblem(t, 400, "invalid_request")
}

type event struct {
	ID, Key   string
	Partition int
	Offset    int
}

func TestALogIsBrowsedWholeAndAnEntityShownAsOfAnyEvent(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	s.finch.Unfollow(t, s.wren.ID)
	var ids []string
	var finch []event
	for before, more := "", true; more; more = before != "" {
		page := apitest.Get[struct {
			Events []event
			Next   string
		}](t, s.operator, "/api/operator/logs/friend/events?limit=7&before="+before)
		for _, e := range page.Events {
			if ids = append(ids, e.ID); e.Key == s.finch.ID {
				finch = append(finch, e)
			}
		}
		before = page.Next
	}
	total := strings.Count(s.MustRun(t, "tail", "friend", "--no-follow"), "\n")
	if len(ids) != total || len(slices.Compact(slices.Sorted(slices.Values(ids)))) != total || len(finch) != 3 {
		t.Fatalf("the log has %d events; its pages have %d, and these of one user: %v", total, len(ids), finch)
	}

	for i, friends := range []int{0, 1, 0} {
		answer := s.operator.Do("GET", fmt.Sprintf("/api/operator/logs/friend/state?key=%s&offset=%d", s.finch.ID, finch[i].Offset), nil).Want(t, 200)
		history := apitest.As[struct {
			State  apitest.Profile
			Events []event
		}](t, answer)
		if len(history.State.Friends) != friends || len(history.Events) != 3-i || strings.Contains(string(answer.Body), "argon") {
			t.Errorf("%s", answer)
		}
	}
	for _, bad := range []string{"events?limit=0", "events?partition=4", "events?before=x", "state", "state?key=%00", "state?key=a&offset=-1"} {
		s.operator.Do("GET", "/api/operator/logs/friend/"+bad, nil).WantProblem(t, 400, "invalid_request")
	}
	s.operator.Do("GET", "/api/operator/logs/nothing/events", nil).WantProblem(t, 404, "not_found")
}
