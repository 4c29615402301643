package check

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

func (s *scene) follow() {
	s.acknowledged(history.Follow, "finch", "wren", s.event(friendLog, "FriendAdded", "finch", history.Data{UserID: "finch", FriendID: "wren"}))
}

func (s *scene) block() {
	s.acknowledged(history.Block, "wren", "finch", s.event(friendLog, "UserBlocked", "wren", history.Data{UserID: "wren", OtherID: "finch"}))
}

func TestBlocks(t *testing.T) {
	unfollowed := func(s *scene) {
		s.event(friendLog, "FriendRemoved", "finch", history.Data{UserID: "finch", FriendID: "wren"})
	}
	refused := func(s *scene) { s.op(history.Like, "finch", chirp, got(1, 403)).Tries[0].Error = "blocked: no" }
	cases{
		"the follow is ended":  {func(s *scene) { s.follow(); s.block(); unfollowed(s); refused(s) }, ""},
		"the follow stays":     {func(s *scene) { s.follow(); s.block() }, "finch follows wren, and one has blocked the other"},
		"ended before a block": {func(s *scene) { s.follow(); unfollowed(s); s.block() }, "nobody asked for the FriendRemoved"},
		"ended by a block that is lost": {func(s *scene) {
			s.follow()
			backup := s.export(friendLog, 10)
			s.op(history.Block, "wren", "finch", got(11, 200)).Tries[0].Offset = s.event(friendLog, "UserBlocked", "wren", history.Data{UserID: "wren", OtherID: "finch"})
			s.restore(friendLog, 20, backup)
			unfollowed(s)
		}, ""},
		"refused with no block": {refused, "it got 403"},
	}.run(t, func(s *scene) Result {
		return firstOf(Once(&s.History, s.logs), Responses(&s.History), Blocks(&s.History, s.logs))
	})
}

func TestConversationViews(t *testing.T) {
	const answered = `{"userId":"wren","uuid":"1","message":"a","replies":1,"reposts":1,"reposted":true,"name":"wren","repostedBy":["finch"]}`
	const answer = `{"userId":"finch","uuid":"2","message":"b","replyTo":{"userId":"wren","uuid":"1"}`
	for name, test := range map[string]struct {
		given       func(*scene)
		path, shown string
		right       bool
	}{
		"a repost":                 {func(*scene) {}, "finch/feed?limit=200&include", answered + "," + answer + `,"name":"finch"}`, true},
		"a repost that is missing": {func(*scene) {}, "finch/feed?limit=200&include", answer + `,"name":"finch"}`, false},
		"a repost across a block":  {(*scene).block, "finch/feed?limit=200&include", answered + "," + answer + `,"name":"finch"}`, false},
		"a reply":                  {func(*scene) {}, "/replies", answer + "}", true},
		"a reply across a block":   {(*scene).block, "/replies", answer + "}", false},
		"a count that is short":    {func(*scene) {}, "/api/chirps/wren?", `{"userId":"wren","uuid":"1","message":"a","reposts":1}`, false},
		"a muted friend": {func(s *scene) {
			s.follow()
			s.event(friendLog, "UserMuted", "finch", history.Data{UserID: "finch", OtherID: "wren"})
		}, "finch/feed?limit=200", answer + `,"name":"finch"}`, true},
	} {
		s := newScene()
		s.event(chirpLog, "ChirpPosted", chirp, history.Data{UserID: "wren", Message: "a"})
		s.event(chirpLog, "ChirpPosted", "finch/2", history.Data{UserID: "finch", Message: "b", ReplyTo: history.Ref{UserID: "wren", UUID: "1"}})
		s.event(chirpLog, "ChirpReposted", chirp, history.Data{UserID: "wren", ReposterID: "finch"})
		test.given(s)
		var shown []json.RawMessage
		if err := json.Unmarshal([]byte("["+test.shown+"]"), &shown); err != nil {
			t.Fatal(err)
		}
		w := fold(s.logs)
		views := append(w.views(s.Users), w.conversations(s.Users)...)
		v := views[slices.IndexFunc(views, func(v view) bool { return strings.Contains(v.path, test.path) })]
		if _, how := v.compare(decodeItems(shown)); (how == "") != test.right {
			t.Errorf("%s: GET %s is found to differ by %q", name, v.path, how)
		}
	}
}
