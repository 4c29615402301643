package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var searchBox = css("[type=search]")

// goOnline keeps someone online until the test ends.
func goOnline(t *testing.T, a apitest.User) {
	a.Dial(t, "/api/presence", nil).Conn.CloseRead(t.Context()) // It answers pings.
}

func TestDotsAndLastSeen(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	heron, lark := newAccount(t, "heron"), newAccount(t, "lark")
	heron.Follow(t, lark.ID)
	lark.Post(t, song)
	b := signedIn(t, system.URL, heron)
	dot := chirp(song).find(`[role=img][aria-label=Online]`)
	b.see(chirp(song))
	b.gone(dot)

	other := signedIn(t, system.URL, lark)
	b.see(dot)
	b.click(chirp(song).find(".author"))
	b.see(css(".profile .last-seen").saying("Online"))
	other.click(css(".sign-out"))
	b.see(css(".profile .last-seen").saying("Last seen just now"))
	b.gone(dot)
}

func TestSearchTagsAndTrends(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, tag := newAccount(t, "lark"), testenv.Unique("été")
	setProfile(t, lark, "Zoë "+tag, "")
	lark.Like(t, lark.Post(t, "東京の朝 #"+tag))
	for n := range 24 {
		lark.Post(t, fmt.Sprintf("Verse %d #%s", n, strings.ToUpper(tag)))
	}
	lark.Retry(t, "GET", "/api/search/trending", nil)

	line := newLine(t)
	b := newBrowser(t, line.URL) // A visitor, who has none of them in a feed.
	b.open("/search")
	b.click(css("main .trends a").saying(strings.ToUpper(tag)).saying("25 chirps"))
	b.see(heading("#" + tag))
	b.see(css(".sidebar .trends a").saying(strings.ToUpper(tag)))
	b.scrollToEnd()
	b.count(chirp("#"), 25)
	b.seeLikes("東京", 1, false)

	b.click(navLink("Search"))
	b.fill(searchBox, `"東京 `+strings.ToUpper(strings.ReplaceAll(tag, "é", "e")))
	b.count(chirp(tag), 1)
	b.fill(searchBox, strings.Repeat("a", 281))
	b.see(css(".empty").saying("The query is too long"))
	b.fill(searchBox, "zoe "+tag)
	b.see(heading("No chirps found"))
	b.click(navLink("People"))
	b.see(css("main .person").saying(lark.ID))

	line.through(func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		w.Header().Set("Chirper-Stale", "true")
		gateway.ServeHTTP(w, r)
	})
	b.click(navLink("All"))
	b.see(css(".page-note").saying("still catching up"))
	b.see(css(".sidebar").saying("Still counting"))
	lark.Post(t, "Zoe is late #"+tag)
	b.see(chirp("is late"))
	line.through(nil)
	b.gone(css(".page-note"))
}

func TestPresenceAndSearchKilled(t *testing.T) {
	s := newScene(t)
	s.lark.Post(t, "In the #reeds")
	dot := css(".profile .online-dot")
	s.two.click(navLink("Profile"))
	s.two.see(dot)
	restart := kill(t, "presence", "search")
	s.two.gone(dot)
	s.two.click(navLink("Home"))
	s.one.reload()
	s.one.see(notice.saying("can’t show who is online").saying("Search is unavailable"))
	s.one.see(css(".sidebar").saying("Trends are unavailable"))
	s.seeFeed()
	s.canPost("Posted among the #reeds")
	s.canLike()
	s.canFollow() // by a whole username
	s.one.click(chirp("In the").find(`a[href="/tags/reeds"]`))
	s.one.see(css(".page-note").saying("Search is unavailable"))
	s.one.count(chirp("#reeds"), 2)

	s.two.click(navLink("Profile"))
	restart()
	s.awaitRecovery()
	s.two.see(dot)
	s.one.gone(css(".page-note"))
	s.one.see(chirp("Posted among"))
}
