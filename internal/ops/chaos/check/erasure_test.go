package check

import (
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

func (s *scene) becomes(state string, eraseAt time.Time) {
	s.event(friendLog, "AccountStateChanged", "owl", history.Data{UserID: "owl", State: state, EraseAt: eraseAt})
}

// leave has owl sign up, post, like, and delete the account. The grace period ends a second later.
func (s *scene) leave() {
	s.Horizon = time.Unix(100, 0)
	s.acknowledged(history.SignUp, "owl", "", s.event(friendLog, "UserCreated", "owl", history.Data{UserID: "owl", Name: "Owl"})).Text = "Owl"
	s.op(history.SignIn, "owl", "owl", got(1, 200)).Key = ""
	s.acknowledged(history.Post, "owl", "", s.event(chirpLog, "ChirpPosted", "owl/1", history.Data{UserID: "owl", Message: "hoot"})).Text = "hoot"
	s.acknowledged(history.Like, "owl", chirp, s.event(likeLog, "ChirpLiked", chirp, history.Data{UserID: "wren", LikerID: "owl"}))
	s.op(history.DeleteAccount, "owl", "owl", got(2, 200))
	s.becomes("deactivated", time.Unix(int64(s.ids+2), 0))
}

// erase does all that the saga must, but for the steps named.
func (s *scene) erase(except ...string) {
	s.becomes("erasing", time.Time{})
	owl := history.Data{UserID: "owl"}
	s.event(friendLog, "ErasureRequested", "owl", owl)
	s.event(friendLog, "UserErased", "owl", owl)
	s.logs[friendLog].Events[2].Data = owl
	s.event(chirpLog, "ChirpDeleted", "owl/1", owl)
	s.event(chirpLog, "ChirpErased", "owl/1", owl)
	if !slices.Contains(except, "redact") {
		s.logs[chirpLog].Events[0].Data = owl
	}
	if !slices.Contains(except, "unlike") {
		s.event(likeLog, "ChirpUnliked", chirp, history.Data{UserID: "wren", LikerID: "owl"})
	}
	if !slices.Contains(except, "finish") {
		s.becomes("erased", time.Time{})
	}
}

func TestErasure(t *testing.T) {
	comeBack := func(s *scene, status int) { s.op(history.Reactivate, "owl", "", got(3, status)).Key = "" }
	cases{
		"erased":               {func(s *scene) { s.leave(); s.erase(); comeBack(s, 401) }, ""},
		"back in time":         {func(s *scene) { s.leave(); s.becomes("active", time.Time{}); comeBack(s, 200) }, ""},
		"back, and erased":     {func(s *scene) { s.leave(); s.erase(); comeBack(s, 200) }, "it got 200, and the account ends as erased"},
		"never erased":         {func(s *scene) { s.leave() }, "ends as deactivated"},
		"stuck":                {func(s *scene) { s.leave(); s.erase("finish") }, "ends as erasing"},
		"early":                {func(s *scene) { s.leave(); s.ids--; s.erase() }, "owl was erased 1s early"},
		"text is left":         {func(s *scene) { s.leave(); s.erase("redact") }, `still has "hoot"`},
		"a like is left":       {func(s *scene) { s.leave(); s.erase("unlike") }, "a like or a repost of wren/1 is left"},
		"another is redacted":  {func(s *scene) { s.logs[friendLog].Events[0].Data.Name = "" }, "has lost its text, and nothing erases it"},
		"another's is removed": {func(s *scene) { s.leave(); s.erase(); s.logged("ChirpUnliked") }, "nobody asked for the ChirpUnliked"},
		"a deleted chirp keeps its text": {func(s *scene) {
			s.Horizon = time.Unix(100, 0)
			s.acknowledged(history.Delete, "wren", chirp, s.event(chirpLog, "ChirpDeleted", chirp, history.Data{UserID: "wren", EraseAt: time.Unix(9, 0)}))
		}, "and it is not erased"},
	}.run(t, func(s *scene) Result { return firstOf(Once(&s.History, s.logs), Erasure(&s.History, s.logs)) })
}

func TestOnlyAnErasureThatARestoreCutIntoIsRepeated(t *testing.T) {
	for log, want := range map[int][]string{likeLog: {"owl"}, activityLog: nil} {
		s := newScene()
		s.leave()
		backup := s.export(log, 10)
		s.erase()
		s.restore(log, 20, backup)
		if again := ToEraseAgain(&s.History, s.logs); !slices.Equal(again, want) {
			t.Errorf("after a restore of %s: got %q, want %q", backup.Log, again, want)
		}
	}
}

func TestAReaderMaySeeTextBeforeItIsErased(t *testing.T) {
	reads := func(name, later string) func(*scene) {
		return func(s *scene) {
			events := s.logs[friendLog].Events
			events[0].Data.Name = name
			session := history.Session{After: map[int]int64{}, Seen: []history.Seen{events[0].Seen(), events[1].Seen()}}
			s.Readers, events[0].Data.Name = []*history.Reader{{Name: "reader", Log: "friend", Sessions: []history.Session{session}}}, later
		}
	}
	cases{"erased": {reads("Wren", ""), ""}, "changed": {reads("Wren", "Owl"), "that the log does not have"}}.run(t, func(s *scene) Result { return Streams(&s.History, s.logs) })
}
