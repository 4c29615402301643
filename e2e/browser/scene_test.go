package browser

import (
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
)

// A scene is heron in two tabs, following lark, who has one chirp with one like. Heron doesn't yet
// follow swift.
type scene struct {
	heron, lark, swift apitest.User
	song               apitest.Chirp
	one, two           *tab
}

const song = "Lark’s song"

func newScene(t *testing.T) scene {
	t.Helper()
	needBrowser(t)
	s := scene{heron: newAccount(t, "heron"), lark: newAccount(t, "lark"), swift: newAccount(t, "swift")}
	s.heron.Follow(t, s.lark.ID)
	s.song = s.lark.Post(t, song)
	s.lark.Like(t, s.song)
	s.swift.Post(t, "Swift’s song")
	s.one = signedIn(t, system.URL, s.heron)
	s.one.seeLikes(song, 1, false)
	s.one.await(`localStorage["chirper.v1.tokens"]?.includes(%s)`, quote(s.lark.ID))
	s.two = s.one.newTab()
	s.two.open("/")
	s.two.seeLikes(song, 1, false)
	return s
}

// beforeAndAfterReload runs check twice. It must leave things so that it can run again.
func (s scene) beforeAndAfterReload(check func(round string)) {
	check("before")
	s.one.click(navLink("Home"))
	s.one.reload()
	s.two.reload() // or it could send, from its memory, what the other tab had failed to keep
	s.two.seeLikes(song, 1, false)
	check("after")
}

// seeFeed checks that the feed is there, with names and counts.
func (s scene) seeFeed() {
	s.one.t.Helper()
	s.one.see(chirp(song).find(".name").saying("Test " + s.lark.ID))
	s.one.seeLikes(song, 1, false)
}

// canPost, canLike and canFollow watch for the server's word in the tab that didn't act.
func (s scene) canPost(text string) {
	s.one.t.Helper()
	s.one.post(text)
	s.two.see(chirp(text))
}

func (s scene) canLike() {
	s.one.t.Helper()
	s.one.toggleLike(song)
	s.two.seeLikes(song, 2, true)
	s.one.awaitSent()
	s.one.toggleLike(song)
	s.two.seeLikes(song, 1, false)
	s.one.awaitSent()
}

func (s scene) canFollow() {
	s.one.t.Helper()
	s.one.visit(s.swift)
	s.one.click(followButton)
	s.two.see(chirp("Swift’s song"))
	s.one.click(followButton)
	s.two.gone(chirp("Swift’s song"))
	s.one.awaitSent()
	s.one.click(navLink("Home"))
}

// visit goes to a profile without loading the page again.
func (b *tab) visit(a apitest.User) {
	b.t.Helper()
	b.click(navLink("Search"))
	b.fill(css("[type=search]"), a.ID)
	b.click(css("main .person .identity").saying(a.ID))
	b.at("/@" + a.ID)
}

func (s scene) awaitRecovery() {
	s.one.t.Helper()
	for _, b := range []*tab{s.one, s.two} {
		b.awaitSent()
		b.gone(notice)
	}
}
