package conversation_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/kit/kittest"
)

// A page is a user's socket of updates.
type page struct {
	scene
	socket kittest.Socket
	last   update
}

type update struct {
	Kind, ReposterID string
	Replies, Reposts int
	Reposted         bool
	Chirp            *Chirp
	Chirps           []Chirp
	Friends          []string
	Next             string
}

// open returns once the page has its first feed.
func (s scene) open(user string, wish JSON) *page {
	s.settle()
	p := &page{scene: s, socket: s.activity.As(user).Dial("/api/activity/" + user + "/updates")}
	p.socket.Send(wish)
	p.next()
	return p
}

// next gives the gist of the next frame that is about chirps.
func (p *page) next() string {
	p.t.Helper()
	var u update
	p.socket.Receive(&u)
	p.last = u
	switch {
	case u.Kind == "notifications" || u.Kind == "heartbeat":
		return p.next()
	case u.Kind == "feed":
		return fmt.Sprint("feed ", texts(u.Chirps...), " of ", u.Friends)
	case u.Kind == "counts":
		return fmt.Sprint("counts ", u.Replies, u.Reposts, u.Reposted)
	case u.Kind == "repost" && u.Chirp != nil:
		return fmt.Sprint("repost ", u.ReposterID, " ", u.Reposted, ": ", u.Chirp.Message, " by ", u.Chirp.RepostedBy)
	case u.Kind == "repost":
		return fmt.Sprint("repost ", u.ReposterID, " ", u.Reposted, ": not in the feed")
	case u.Chirp != nil:
		return u.Kind + " " + u.Chirp.Message
	}
	return u.Kind
}

// until returns the frames that come before a new chirp's.
func (p *page) until(last Ref) (gists []string) {
	p.t.Helper()
	for gist := p.next(); p.last.Kind != "chirp" || p.last.Chirp.Ref != last; gist = p.next() {
		gists = append(gists, gist)
	}
	return gists
}

// sofar returns the frames for all that has happened. A chirp of the user's own marks their end.
func (p *page) sofar(user string) []string {
	p.t.Helper()
	p.settle()
	end := p.post(user, "the end")
	gists := p.until(end)
	p.remove(end)
	want(p.t, "the frame after the end", []string{p.next()}, "deleted")
	return gists
}

func TestAnOpenFeedFollowsReposts(t *testing.T) {
	s := newScene(t)
	s.follow("wren", "finch", "owl")
	c := s.post("robin", "news")
	page := s.open("wren", JSON{"include": "reposts", "watch": []string{"lark"}})
	for _, step := range []struct {
		do     func(string, Ref)
		user   string
		frames []string
	}{
		{s.repost, "lark", nil}, // who is watched, and no friend
		{s.repost, "finch", []string{"repost finch true: news by [finch]"}},
		{s.repost, "owl", []string{"repost owl true: news by [finch owl]"}},
		{s.unrepost, "finch", []string{"repost finch false: news by [owl]"}},
		{s.unrepost, "owl", []string{"repost owl false: not in the feed"}},
	} {
		step.do(step.user, c)
		want(t, "the frames", page.sofar("wren"), step.frames...)
	}
	s.repost("finch", c)
	page.next()
	s.tryLike("wren", c, page.last.Chirp.LikeToken).Want(http.StatusOK)
}

func TestAnOpenThreadFollowsItsRepliesAndCounts(t *testing.T) {
	s := newScene(t)
	root := s.post("robin", "root")
	page := s.open("wren", JSON{"include": "reposts", "thread": root, "watch": []string{"robin"}})

	reply := s.reply("owl", "hoot", root)
	want(t, "a reply", []string{page.next()}, "reply hoot")
	token := page.last.Chirp.LikeToken
	want(t, "its count", page.sofar("wren"), "counts 1 0 false")
	s.tryLike("wren", reply, token).Want(http.StatusOK)
	s.reply("lark", "further down", reply)
	s.repost("wren", root)
	want(t, "a repost of one's own", page.sofar("wren"), "counts 1 1 true", "repost wren true: root by [wren]")
	s.remove(reply)
	want(t, "a delete", page.sofar("wren"), "deleted", "counts 0 1 true")

	page.socket.Send(JSON{"thread": JSON{"userId": "robin"}})
	if code, reason := page.socket.Closed(); code != 1008 || !strings.Contains(reason, "thread") {
		t.Errorf("half a thread's name closes the socket with %d %s", code, reason)
	}
}

func TestAnOpenPageLosesAndRegainsSomeone(t *testing.T) {
	eachWay(t, func(t *testing.T, s scene, w way) {
		s.follow("wren", "crow", "finch")
		root, caw := s.post("robin", "root"), s.post("crow", "caw")
		page := s.open("wren", JSON{"include": "reposts", "thread": root})

		w.do(s)
		friends, replies := "[finch]", []string(nil)
		if w.seen {
			friends, replies = "[crow finch]", []string{"reply caw again"}
		}
		want(t, "the frame for the change", []string{page.next()}, "feed [] of "+friends)
		reply := s.reply("crow", "caw again", root)
		s.tryRepost("crow", root)
		s.tryRepost("finch", caw)
		frames := slices.DeleteFunc(page.sofar("wren"), func(gist string) bool { return strings.HasPrefix(gist, "counts") })
		want(t, "the frames meanwhile", frames, replies...)

		s.remove(reply)
		s.unrepost("crow", root)
		page.sofar("wren")
		w.undo(s)
		want(t, "the frame for the undoing", []string{page.next()}, "feed [caw] of [crow finch]")
	})
}

func TestAPageResumesWithRepostsBackToItsOldestChirp(t *testing.T) {
	s := newScene(t)
	s.follow("wren", "finch")
	var chirps []Ref
	for i := range 50 {
		chirps = append(chirps, s.post("robin", fmt.Sprint(i)))
	}
	for _, c := range chirps {
		s.repost("finch", c)
	}
	feed := get[[]JSON](as(s.activity, "wren"), "/api/activity/wren/feed?include=reposts&limit=25")
	first := s.open("wren", JSON{"include": "reposts", "oldest": feed[24]["repostedAt"]}).last
	rest := kittest.All[Chirp](as(s.activity, "wren"), first.Next)
	if len(first.Chirps) < 25 {
		t.Errorf("the page got %d chirps", len(first.Chirps))
	}
	want(t, "with the rest", texts(append(first.Chirps, rest...)...), texts(s.feed("wren", "include=reposts")...)...)
}
