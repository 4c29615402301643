package check

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

const chirp = "wren/1"

// The places of the logs in a scene.
const friendLog, likeLog, activityLog, chirpLog, mediaLog = 0, 1, 2, 3, 4

// A scene is a history in which wren and finch have signed up, with its logs.
type scene struct {
	history.History
	logs []history.Log
	ids  int
}

func newScene() *scene {
	s := &scene{History: history.History{Users: []string{"wren", "finch"}}}
	for _, name := range []string{"friend", "like", "activity", "chirp", "media"} {
		s.logs = append(s.logs, history.Log{Name: name, After: map[int]int64{}, Heads: map[int]int64{}})
	}
	for _, user := range s.Users {
		place := s.event(0, "UserCreated", user, history.Data{UserID: user, Name: user})
		s.op(history.SignUp, user, "", history.Try{Outcome: history.Done, Status: 201, Offset: place}).Text = user
	}
	return s
}

func (s *scene) event(log int, kind, key string, data history.Data) (place string) {
	l := &s.logs[log]
	l.Heads[0]++
	s.ids++
	l.Events = append(l.Events, history.Event{Log: l.Name, Offset: l.Heads[0], ID: fmt.Sprint(s.ids), Time: time.Unix(int64(s.ids), 0), Type: kind, Key: key, Data: data})
	return l.Events[len(l.Events)-1].Place()
}

func (s *scene) logged(kinds ...string) {
	for _, kind := range kinds {
		s.event(1, kind, chirp, history.Data{UserID: "wren", LikerID: "finch"})
	}
}

func (s *scene) op(kind history.Kind, user, target string, tries ...history.Try) *history.Op {
	op := &history.Op{ID: len(s.Ops) + 1, Kind: kind, User: user, Target: target, Key: fmt.Sprint("k", len(s.Ops)), Tries: tries}
	s.Ops = append(s.Ops, op)
	return op
}

func (s *scene) like(tries ...history.Try)   { s.op(history.Like, "finch", chirp, tries...) }
func (s *scene) unlike(tries ...history.Try) { s.op(history.Unlike, "finch", chirp, tries...) }

// acked takes from one second to the next.
func acked(second, offset, likes int) history.Try {
	try := failed(second, history.Done)
	try.Status, try.Offset, try.Response.Likes = 200, fmt.Sprint("like:0:", offset), likes
	return try
}

func failed(second int, outcome history.Outcome) history.Try {
	return history.Try{Start: time.Duration(second) * time.Second, End: time.Duration(second+1)*time.Second - 1, Outcome: outcome, Status: 503}
}

type cases map[string]struct {
	given func(*scene)
	want  string // in the first violation; empty for none
}

func (all cases) run(t *testing.T, check func(*scene) Result) {
	for name, test := range all {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			test.given(s)
			got := ""
			if result := check(s); result.Failed > 0 {
				got = result.Violations[0].String()
			}
			if !strings.Contains(got, test.want) || test.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestOnce(t *testing.T) {
	cases{
		"a retry": {func(s *scene) { s.logged("ChirpLiked"); s.like(failed(1, history.Unknown), acked(2, 1, 1)) }, ""},
		"a like that was needless": {func(s *scene) {
			s.logged("ChirpLiked", "ChirpUnliked")
			s.like(acked(1, 1, 1))
			s.unlike(acked(2, 2, 0))
			s.unlike(acked(3, 2, 0))
		}, ""},
		"unknown, and applied":     {func(s *scene) { s.logged("ChirpLiked"); s.like(failed(1, history.Unknown), failed(2, history.Refused)) }, ""},
		"unknown, and not applied": {func(s *scene) { s.like(failed(1, history.Unknown)) }, ""},
		"unknown, and applied twice": {func(s *scene) {
			s.logged("ChirpLiked", "ChirpUnliked", "ChirpLiked")
			s.like(failed(1, history.Unknown))
			s.unlike(acked(2, 2, 0))
		}, "ChirpLiked"},
		"lost at the end": {func(s *scene) { s.like(acked(1, 1, 1)) }, "that partition ends at 0"},
		"a stale already-liked": {func(s *scene) {
			s.logged("ChirpLiked", "ChirpUnliked")
			s.like(acked(1, 1, 1))
			s.unlike(acked(2, 2, 0))
			s.like(acked(3, 2, 1))
		}, "operation 5 at 3.00 s (finch like wren/1): it was acknowledged at like:0:2, and its event is not there"},
		"a late retry that undoes an unlike": {func(s *scene) {
			s.logged("ChirpLiked", "ChirpUnliked", "ChirpLiked")
			s.like(failed(1, history.Unknown), acked(3, 3, 1))
			s.unlike(acked(2, 2, 0))
		}, "operation 3 at 1.00 s (finch like wren/1): it took effect twice"},
		"refused, and applied": {func(s *scene) { s.logged("ChirpLiked"); s.like(failed(1, history.Refused)) }, "it was refused"},
		"never asked for":      {func(s *scene) { s.logged("ChirpLiked") }, "nobody asked"},
		"someone else's":       {func(s *scene) { s.event(1, "ChirpLiked", chirp, history.Data{LikerID: "owl"}) }, ""},
	}.run(t, func(s *scene) Result { return Once(&s.History, s.logs) })
}

func TestLinearizable(t *testing.T) {
	other := func(s *scene, tries ...history.Try) { s.op(history.Like, "wren", chirp, tries...) }
	cases{
		"overlapping, in either order": {func(s *scene) { s.like(acked(1, 0, 2)); other(s, acked(1, 0, 1)) }, ""},
		"against real time":            {func(s *scene) { s.like(acked(1, 0, 2)); other(s, acked(2, 0, 1)) }, "operation 3 "},
		"both the first":               {func(s *scene) { s.like(acked(1, 0, 1)); other(s, acked(2, 0, 1)) }, "operation 4 "},
		"at an earlier try":            {func(s *scene) { s.like(failed(1, history.Unknown), acked(5, 0, 1)); other(s, acked(3, 0, 2)) }, ""},
		"at a try that was refused":    {func(s *scene) { s.like(failed(1, history.Refused), acked(5, 0, 1)); other(s, acked(3, 0, 2)) }, "operation 4 "},
		"unknown, and applied later":   {func(s *scene) { s.like(failed(1, history.Unknown)); other(s, acked(3, 0, 1)); other(s, acked(4, 0, 2)) }, ""},
		"an id that two have won": {func(s *scene) {
			s.op(history.SignUp, "wren", "", acked(1, 0, 0)).Text = "another"
		}, "sign-up"},
		"a read that misses a follow": {func(s *scene) {
			s.op(history.Follow, "wren", "finch", acked(1, 0, 0))
			s.op(history.ReadUser, "wren", "", acked(2, 0, 0)).Tries[0].Response.Name = "wren"
		}, "read-user"},
	}.run(t, func(s *scene) Result { return Linearizable(&s.History, time.Minute) })
}

func TestAnUndecidedHistoryIsNoPass(t *testing.T) {
	s := newScene()
	for range 100 { // No order of these gives 5 likes, and there are too many to try.
		s.like(failed(1, history.Unknown))
	}
	s.like(acked(2, 0, 5))
	if got := Linearizable(&s.History, 50*time.Millisecond); got.Failed == 0 || !strings.Contains(fmt.Sprint(got.Violations), "the likes of wren/1 could not be checked") {
		t.Errorf("got %+v", got)
	}
}

func TestAnswers(t *testing.T) {
	accountLost := failed(1, history.Refused)
	accountLost.Status, accountLost.Error = 401, "unauthorized: this session has ended (account lost)"
	cases{
		"the same answer twice":     {func(s *scene) { s.like(failed(1, history.Unknown), acked(2, 1, 1), acked(3, 1, 1)) }, ""},
		"another response":          {func(s *scene) { s.like(acked(2, 1, 1), acked(3, 3, 1)) }, "another response"},
		"an internal error":         {func(s *scene) { s.like(history.Try{Outcome: history.Unknown, Status: 500}) }, "it got 500"},
		"erased, and never deleted": {func(s *scene) { s.op(history.Repost, "finch", chirp, got(1, 200), got(2, 410)) }, "it got 410"},
		"a new account is lost":     {func(s *scene) { s.Skew = time.Minute; s.like(accountLost) }, "it got 401"},
		"a write not read back":     {func(s *scene) { s.op(history.ReadBack, "wren", chirp, acked(1, 0, 0)).Tries[0].Response.Missing = true }, "lacks the chirp"},
	}.run(t, func(s *scene) Result { return Responses(&s.History) })
}

func TestStreams(t *testing.T) {
	// Each session is the offset that it resumes after, and then those that it gets.
	reads := func(sessions ...[]int64) func(*scene) {
		return func(s *scene) {
			s.logged("ChirpLiked", "ChirpUnliked", "ChirpLiked")
			s.Readers = []*history.Reader{{Name: "reader", Log: "like"}}
			for _, offsets := range sessions {
				session := history.Session{After: map[int]int64{0: offsets[0]}}
				for _, offset := range offsets[1:] {
					session.Seen = append(session.Seen, s.logs[1].Events[offset-1].Seen())
				}
				s.Readers[0].Sessions = append(s.Readers[0].Sessions, session)
			}
		}
	}
	cases{
		"resumed from an older offset": {reads([]int64{0, 1, 2}, []int64{1, 2, 3}), ""},
		"a hole":                       {reads([]int64{0, 1, 3}), "got 0:3 after 0:1"},
		"a repeat":                     {reads([]int64{0, 1, 2}, []int64{2, 2, 3}), "got 0:2 after 0:2"},
		"short of the end":             {reads([]int64{0, 1, 2}), "came only to 0:2 of 0:3"},
		"another event":                {func(s *scene) { reads([]int64{0, 1, 2, 3})(s); s.logs[1].Events[1].Data.LikerID = "owl" }, "an event at 0:2 that the log does not have"},
	}.run(t, func(s *scene) Result { return Streams(&s.History, s.logs) })
}

func TestNotifications(t *testing.T) {
	notified := func(times int64, events ...string) func(*scene) {
		return func(s *scene) {
			s.logged(events...)
			for i := range times {
				s.event(2, "Notified", "wren", history.Data{UserID: "wren", ID: i + 1, Kind: "like", ActorID: "finch", Chirp: chirp})
			}
		}
	}
	cases{
		"one for two likes": {notified(1, "ChirpLiked", "ChirpUnliked", "ChirpLiked"), ""},
		"none":              {notified(0, "ChirpLiked"), "0 times"},
		"two":               {notified(2, "ChirpLiked"), "2 times"},
		"for nothing":       {notified(1), "nothing calls for"},
	}.run(t, func(s *scene) Result { return Notifications(&s.History, s.logs) })
}
