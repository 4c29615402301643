package conversation_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A way is one to keep crow from wren, and to undo that.
type way struct {
	do, undo func(s scene)
	seen     bool // Wren still finds crow's chirps by looking for them.
	public   bool // So does someone who is not signed in.
}

func hiddenAs(state friendapi.State) way {
	return way{do: func(s scene) { s.become("crow", state) }, undo: func(s scene) { s.become("crow", friendapi.Active) }}
}

var ways = map[string]way{
	"wren blocks": {func(s scene) { s.block("wren", "crow") }, func(s scene) { s.unblock("wren", "crow") }, false, true},
	"crow blocks": {func(s scene) { s.block("crow", "wren") }, func(s scene) { s.unblock("crow", "wren") }, false, true},
	"wren mutes":  {func(s scene) { s.mute("wren", "crow") }, func(s scene) { s.unmute("wren", "crow") }, true, true},
	"suspended":   hiddenAs(friendapi.Suspended),
	"deactivated": hiddenAs(friendapi.Deactivated),
}

func eachWay(t *testing.T, test func(*testing.T, scene, way)) {
	for name, w := range ways {
		t.Run(name, func(t *testing.T) { test(t, newScene(t), w) })
	}
}

func (s scene) friendToken(user, friend string) string {
	return s.like.Env.FriendToken(user, friend, time.Now()).Token
}

func TestWhoIsLeftOutOfLikersAndNotifications(t *testing.T) {
	eachWay(t, func(t *testing.T, s scene, w way) {
		own, crows := s.post("wren", "hello"), s.post("crow", "@wren caw")
		s.follow("crow", "wren")
		s.reply("crow", "caw", own)
		s.repost("crow", own)
		for _, liker := range []string{"crow", "finch"} {
			s.tryLike(liker, own, s.friendToken(liker, "wren")).Want(http.StatusOK)
		}
		s.tryLike("finch", crows, s.friendToken("finch", "crow")).Want(http.StatusOK)
		wantCrow := func(reader string, shown bool) {
			t.Helper()
			likers := kittest.All[string](as(s.like, reader), own.path()+"/likes?limit=1")
			want(t, "whether "+reader+" is shown crow as a liker, crow's likers, crow's chirp, and finch", []bool{
				slices.Contains(likers, "crow"),
				len(get[[]string](as(s.like, reader), crows.path()+"/likes")) > 0,
				as(s.chirp, reader).Do("GET", crows.path(), nil).Status == http.StatusOK,
				slices.Contains(likers, "finch"),
			}, shown, shown, shown, true)
		}

		w.do(s)
		wantCrow("wren", w.seen)
		wantCrow("", w.public)
		want(t, "the notifications", s.notifications("wren"), "like finch")
		w.undo(s)
		wantCrow("wren", true)
		want(t, "the notifications afterwards", slices.Sorted(slices.Values(s.notifications("wren"))),
			"follow crow", "like crow", "like finch", "mention crow", "reply crow", "repost crow")
	})
}

func TestWhoIsLeftOutOfStreamsOfChirps(t *testing.T) {
	eachWay(t, func(t *testing.T, s scene, w way) {
		s.follow("wren", "crow", "finch")
		s.post("crow", "caw")
		s.post("finch", "before")
		w.do(s)
		first := JSON{"userIds": []string{"crow", "finch"}, "fromTime": 0}
		dial := func(c kittest.Client, path string, shown bool) (socket kittest.Socket) {
			socket = c.Dial(path)
			socket.Send(first)
			wantCrowBefore(t, socket, "before", shown)
			return socket
		}
		dial(as(s.activity, "wren"), "/api/activity/wren/history", false)
		dial(as(s.chirp, "wren"), "/api/chirpstream/history", w.seen)
		feed := dial(as(s.activity, "wren"), "/api/activity/wren/live", false)
		signedIn, signedOut := dial(as(s.chirp, "wren"), "/api/chirpstream/live", w.seen), dial(as(s.chirp, ""), "/api/chirpstream/live", w.public)

		s.post("crow", "caw") // A write may be in flight when its account is hidden.
		s.settle()
		s.post("finch", "after")
		wantCrowBefore(t, feed, "after", false)
		wantCrowBefore(t, signedIn, "after", w.seen)
		wantCrowBefore(t, signedOut, "after", w.public)
	})
}

func wantCrowBefore(t *testing.T, socket kittest.Socket, last string, shown bool) {
	t.Helper()
	var c Chirp
	if socket.Receive(&c); (c.UserID == "crow") != shown {
		t.Fatalf("before %q came %+v", last, c)
	} else if shown {
		socket.Receive(&c)
	}
	want(t, "the next chirp", texts(c), last)
}

func TestAcrossABlockOneCanOnlyTakeBack(t *testing.T) {
	s := newScene(t)
	c, other, token := s.post("wren", "hello"), s.post("wren", "other"), s.friendToken("crow", "wren")
	s.repost("crow", c)
	s.tryLike("crow", c, token).Want(http.StatusOK)
	s.block("wren", "crow")

	s.tryLike("crow", other, token).WantProblem(http.StatusForbidden, "blocked")
	s.tryRepost("crow", other).WantProblem(http.StatusForbidden, "blocked")
	s.tryPost("crow", "caw", &other).WantProblem(http.StatusForbidden, "blocked")
	s.post("crow", "@wren caw")
	s.like.As("crow").Do("DELETE", c.path()+"/likes/crow", nil).Want(http.StatusOK)
	s.unrepost("crow", c)
	shown := get[Chirp](as(s.chirp, "wren"), c.path())
	want(t, "the counts", []int{shown.Likes, shown.Reposts}, 0, 0)

	s.unblock("wren", "crow")
	if list := s.notifications("wren"); slices.Contains(list, "mention crow") {
		t.Errorf("a mention from during the block has turned up: %v", list)
	}
}

func TestABlockThatHasEndedLosesNoNotification(t *testing.T) {
	s := newScene(t)
	s.block("wren", "crow")
	consumer := func(name string) *eventstore.Consumer {
		all := s.activity.Service.Consumers
		return all[slices.IndexFunc(all, func(c *eventstore.Consumer) bool { return c.Name() == name })]
	}
	directory, notifier := consumer("accounts"), consumer("notify-follows")
	if err := directory.Pause(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.friend.Given("wren", friendapi.UserUnblocked{UserID: "wren", OtherID: "crow"})
	s.friend.Given("crow", friendapi.FriendAdded{UserID: "crow", FriendID: "wren"})
	kittest.Eventually(t, "the notifier is past the follow", func() bool { return notifier.Status(t.Context()).Lag == 0 })
	if err := directory.Resume(t.Context()); err != nil {
		t.Fatal(err)
	}
	want(t, "the notifications", s.notifications("wren"), "follow crow")
}

func TestTheMutedCannotTell(t *testing.T) {
	s := newScene(t)
	s.follow("crow", "wren")
	page := s.open("crow", JSON{"include": "reposts"})
	s.mute("wren", "crow")
	c := s.post("wren", "hello")
	want(t, "crow's frames", page.until(c))
	s.reply("crow", "caw", c)
	s.repost("crow", c)
	s.tryLike("crow", c, s.friendToken("crow", "wren")).Want(http.StatusOK)
	want(t, "crow's feed", texts(s.feed("crow", "")...), "caw", "hello")
	want(t, "wren's notifications", s.notifications("wren"))
}
