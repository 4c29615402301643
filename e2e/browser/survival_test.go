package browser

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
)

// Each test here is a row of the table "What survives".

func TestLikeKilled(t *testing.T) {
	s := newScene(t)
	restart := kill(t, "like")
	s.beforeAndAfterReload(func(round string) {
		s.one.see(notice.saying("Likes are unavailable"))
		s.seeFeed()
		s.canPost("Posted " + round)
		s.canFollow()
		s.one.visit(s.lark)
		s.one.seeLikes(song, 1, false)
		s.one.click(chirp(song).find(".when"))
		s.one.click(navLink("Likes"))
		s.one.see(heading("Can’t load who liked this"))
	})
	newcomer := newBrowser(t, system.URL)
	newcomer.open("/")
	newcomer.signIn(s.swift.ID, apitest.Password)
	newcomer.see(chirp("Swift’s song"))

	s.one.toggleLike(song)
	s.two.seeLikes(song, 2, true)
	s.two.toggleLike(song)
	s.one.seeLikes(song, 1, false)
	s.one.toggleLike(song)
	s.one.reload()
	s.one.see(notice.saying("3 waiting"))
	s.two.see(notice.saying("3 waiting"))

	restart()
	s.awaitRecovery()
	s.one.count(css(".likers .person"), 2)
	s.two.seeLikes(song, 2, true)
	wantEvents(t, s.heron, "like", "ChirpLiked", "ChirpUnliked", "ChirpLiked")
}

func TestFriendKilled(t *testing.T) {
	s := newScene(t)
	s.one.visit(s.swift)
	leaver := signedIn(t, system.URL, s.lark)
	restart := kill(t, "friend")
	s.one.click(followButton)
	s.one.click(followButton.saying("Following"))
	s.one.toggleLike("Swift’s song")
	s.one.confirm()
	s.one.see(notice.saying("4 waiting"))
	s.one.click(navLink("Home"))

	// Neither the waiting follows nor the like that needs their token holds up anything else.
	s.beforeAndAfterReload(func(round string) {
		s.one.see(notice.saying("Following and profiles are unavailable"))
		s.seeFeed()
		s.canPost("Posted " + round)
		s.one.toggleLike(song)
		awaitLikes(t, s.song, 2)
		s.one.toggleLike(song)
		awaitLikes(t, s.song, 1)
	})
	s.one.click(chirp(song).find(".author"))
	s.one.see(css(".profile").saying("Test " + s.lark.ID).saying("unavailable"))
	s.one.see(chirp(song))

	leaver.click(css(".sign-out"))
	leaver.see(farewell("couldn’t be ended elsewhere"))
	leaver.signIn(s.lark.ID, apitest.Password)
	leaver.see(css("[role=alert]").saying("Signing in is unavailable"))

	restart()
	s.awaitRecovery()
	s.one.see(navLink("Followers 1"))
	s.two.seeLikes("Swift’s song", 1, true)
	wantEvents(t, s.heron, "friend", "UserCreated", "FriendAdded", "FriendAdded", "FriendRemoved", "FriendAdded")
	leaver.press(kb.Enter)
	leaver.awaitFeed()
}

func TestChirpKilled(t *testing.T) {
	s := newScene(t)
	restart := kill(t, "chirp")
	s.beforeAndAfterReload(func(string) {
		s.one.see(notice.saying("Posting is unavailable"))
		s.seeFeed()
		s.canLike()
		s.canFollow()
	})
	s.lark.Follow(t, s.heron.ID)
	s.one.click(navLink("Notifications"))
	s.one.see(css(".notification").saying("followed you"))
	s.one.click(navLink("Home"))

	s.one.post("First in line")
	s.two.see(unsent("First in line"))
	s.two.post("Second in line")
	s.one.reload()
	s.one.see(unsent("First in line").saying("Waiting to send"))
	s.one.see(unsent("Second in line").saying("Waiting to send"))
	s.one.click(navLink("Profile"))
	s.one.reload()
	s.one.see(heading("Can’t load these chirps"))
	s.one.seeMessages([]string{"Second in line", "First in line"})

	restart()
	s.awaitRecovery()
	s.one.seeMessages([]string{"Second in line", "First in line"})
	s.two.seeMessages([]string{"Second in line", "First in line", song})
	wantEvents(t, s.heron, "chirp", "ChirpPosted", "ChirpPosted")
}

func TestActivityKilled(t *testing.T) {
	s := newScene(t)
	leaver := signedIn(t, system.URL, s.swift)
	restart := kill(t, "activity")
	leaver.see(notice)
	s.swift.Retry(t, http.MethodDelete, "/api/users/"+s.swift.ID+"/sessions", nil).Want(t, http.StatusNoContent)
	leaver.see(farewell("signed out from another device"))
	s.beforeAndAfterReload(func(round string) {
		// A chirp from after the kill can have come only from the chirp service.
		s.lark.Post(t, "Unaided "+round)
		s.one.see(notice.saying("Notifications are unavailable").saying("putting your feed together"))
		s.one.see(chirp("Unaided " + round))
		s.seeFeed()
		s.canPost("Posted " + round)
		s.canLike()
		s.canFollow()
	})
	s.one.click(chirp(song).find(".when"))
	s.one.see(heading("No replies yet"))
	answer(t, s.swift, s.song, "Heard without a socket")
	s.one.see(chirp("Heard without a socket"))
	s.lark.Follow(t, s.heron.ID)
	s.one.click(navLink("Notifications"))
	s.one.see(heading("Can’t load notifications"))
	fleeting := s.lark.Post(t, "Fleeting")
	s.two.see(chirp("Fleeting"))
	s.lark.Delete(t, fleeting)

	restart()
	s.awaitRecovery()
	s.one.count(css(".notification"), 1)
	s.two.seeMessages([]string{"Posted after", "Unaided after", "Posted before", "Unaided before", song})
	wantEvents(t, s.heron, "chirp", "ChirpPosted", "ChirpPosted")
}

// A frozen service closes no connection and refuses no request: it only stops answering.
func TestActivityFrozen(t *testing.T) {
	s := newScene(t)
	thaw := takeDown(t, "freeze", "thaw", "activity")
	s.lark.Post(t, "Through the ice")
	s.one.see(chirp("Through the ice"))

	thaw()
	s.awaitRecovery()
	s.lark.Follow(t, s.heron.ID)
	s.one.see(unreadBadge)
	s.one.seeMessages([]string{"Through the ice", song})
}

func TestGatewayKilled(t *testing.T) {
	s := newScene(t)
	s.two.visit(s.swift)
	restart := kill(t, "gateway")
	s.one.see(notice.saying("Chirper can’t be reached"))
	s.seeFeed()

	s.one.click(css(".sign-out"))
	s.one.see(css(".toast").saying("still signed in"))
	s.one.post("Into the void")
	s.one.toggleLike(song)
	s.two.click(followButton)
	s.two.click(navLink("Outbox"))
	s.two.count(css(".entry"), 3)

	restart()
	s.awaitRecovery()
	s.two.see(heading("Everything is sent"))
	s.one.seeMessages([]string{"Into the void", "Swift’s song", song})
	s.one.seeLikes(song, 2, true)
	wantEvents(t, s.heron, "chirp", "ChirpPosted")
	wantEvents(t, s.heron, "like", "ChirpLiked")
	wantEvents(t, s.heron, "friend", "UserCreated", "FriendAdded", "FriendAdded")
}
