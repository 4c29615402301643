package conversation_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func TestAChirpKeepsItsPlaceWhileRepostsComeAndGoBetweenPages(t *testing.T) {
	for name, meanwhile := range map[string]func(s scene, c Ref){
		"another friend reposts it":        func(s scene, c Ref) { s.repost("lark", c) },
		"the first repost is taken back":   func(s scene, c Ref) { s.unrepost("finch", c) },
		"the second repost is taken back":  func(s scene, c Ref) { s.unrepost("owl", c) },
		"the reader reposts it themselves": func(s scene, c Ref) { s.repost("wren", c) },
	} {
		for limit := 1; limit <= 3; limit++ {
			t.Run(fmt.Sprint(name, " after ", limit), func(t *testing.T) {
				s := newScene(t)
				s.follow("wren", "finch", "owl", "lark")
				c := s.post("robin", "reposted")
				s.post("finch", "old")
				s.repost("finch", c)
				s.post("finch", "between")
				s.repost("owl", c)
				s.post("finch", "new")

				var first []Chirp
				wren := as(s.activity, "wren")
				next := wren.Get(fmt.Sprint("/api/activity/wren/feed?include=reposts&limit=", limit), &first).Next()
				meanwhile(s, c)
				want(t, "the pages", texts(append(first, kittest.All[Chirp](wren, next)...)...), "new", "between", "reposted", "old")
			})
		}
	}
}

func TestAChirpWithManyRepostsShowsOnce(t *testing.T) {
	s := newScene(t)
	s.given("finch", friendapi.UserCreated{UserID: "finch", Name: "Demo Finch"})
	s.follow("wren", "finch", "zebra")
	c := s.post("robin", "viral")
	s.repost("finch", c)
	for i := range 300 { // more than are read whole
		s.repost(fmt.Sprint("bird", i), c)
	}
	s.repost("zebra", c)
	feed := s.feed("wren", "include=Reposts")
	if len(feed) != 1 || feed[0].Reposts != 302 || feed[0].RepostedByName != "Demo Finch" {
		t.Fatalf("the feed is %+v", feed)
	}
	want(t, "who reposted it", feed[0].RepostedBy, "finch", "zebra")
	s.activity.As("wren").Do("GET", "/api/activity/wren/feed?include=likes", nil).WantProblem(http.StatusBadRequest, "invalid_request")
}

func TestTheAuthorIsNotifiedOfARepostOnce(t *testing.T) {
	s := newScene(t)
	c := s.post("wren", "hello")
	s.repost("finch", c)
	s.unrepost("finch", c)
	s.repost("finch", c)
	s.repost("wren", c)
	want(t, "wren's", s.notifications("wren"), "repost finch")
	s.chirp.As("finch").Do("PUT", c.path()+"/reposts/robin", nil).WantProblem(http.StatusForbidden, "forbidden")
}

func TestARepostOrAReplyBringsTheProofForALike(t *testing.T) {
	s := newScene(t)
	s.follow("wren", "finch")
	reposted, plain := s.post("robin", "reposted"), s.post("robin", "plain")
	reply := s.reply("owl", "an answer", plain)
	s.repost("finch", reposted)
	fromFeed := s.feed("wren", "include=reposts")[0].LikeToken
	fromThread := get[[]Chirp](as(s.chirp, "wren"), plain.path()+"/replies")[0].LikeToken
	want(t, "the proofs that nobody is owed", []string{
		get[Chirp](as(s.chirp, "wren"), plain.path()).LikeToken, get[Chirp](as(s.chirp, ""), reply.path()).LikeToken,
	}, "", "")

	s.chirp.Stop()
	s.activity.Stop()
	s.tryLike("wren", reposted, "").WantProblem(http.StatusForbidden, "friend_token_invalid")
	s.tryLike("wren", plain, fromFeed).WantProblem(http.StatusForbidden, "friend_token_invalid")
	s.tryLike("lark", reposted, fromFeed).WantProblem(http.StatusForbidden, "friend_token_invalid")
	s.tryLike("wren", reposted, fromFeed).Want(http.StatusOK)
	s.tryLike("wren", reply, fromThread).Want(http.StatusOK)
}
