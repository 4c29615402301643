package browser

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/token"
)

// The like lands unanswered, and the same user then unlikes elsewhere. Only a retry under the
// first id is known for one, and leaves the unlike standing.
func TestARetryAfterALostAnswerChangesNothing(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	posted := lark.Post(t, "Second thoughts")
	line := newLine(t)
	b := signedIn(t, line.URL, lark)

	line.through(loseAnswers)
	b.toggleLike("Second thoughts")
	b.post("Said once")
	b.see(notice.saying("2 waiting"))
	b.seeMessages([]string{"Said once", "Second thoughts"})
	lark.Unlike(t, posted)
	b.reload()
	line.through(nil)

	b.awaitSent()
	b.seeMessages([]string{"Said once", "Second thoughts"})
	b.seeLikes("Second thoughts", 0, false)
	wantEvents(t, lark, "like", "ChirpLiked", "ChirpUnliked")
	wantEvents(t, lark, "chirp", "ChirpPosted", "ChirpPosted")
}

func TestAnExpiredFriendTokenIsFetchedAgain(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heron := newAccount(t, "lark"), newAccount(t, "heron")
	heron.Follow(t, lark.ID)
	posted := lark.Post(t, "An hour later")
	secret, err := token.ReadSecret(filepath.Join(system.Data, "secret"))
	if err != nil {
		t.Fatal(err)
	}
	expired := token.NewKeys(secret).Friend(heron.ID, lark.ID, time.Now().Add(-2*time.Hour)).Token
	line := newLine(t)
	b := signedIn(t, line.URL, heron)
	b.await(`localStorage["chirper.v1.tokens"]?.includes(%s)`, quote(lark.ID))

	// Whatever token the page holds has expired, until it asks for another.
	var renewed atomic.Bool
	line.through(func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/friend-tokens") {
			renewed.Store(true)
		}
		if r.Method == http.MethodPut && !renewed.Load() {
			r.Header.Set("Friend-Token", expired)
		}
		gateway.ServeHTTP(w, r)
	})
	b.toggleLike("An hour later")
	awaitLikes(t, posted, 1)
	b.awaitSent()
}

func TestARefusedPostSaysWhyAndKeepsItsText(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	line := newLine(t)
	b := signedIn(t, line.URL, lark)

	// While the post waits, another chirp takes its uuid.
	line.sever()
	b.post("Too good to lose")
	b.see(unsent("Too good to lose"))
	uuid := eval[string](b, `JSON.parse(Object.entries(localStorage).find(([key]) => key.includes(".outbox."))[1]).write.chirp.uuid`)
	lark.Retry(t, http.MethodPost, "/api/chirps/"+lark.ID, apitest.JSON{"uuid": uuid, "message": "A cuckoo"}).Want(t, http.StatusCreated)
	line.restore()

	b.click(css(".notice.refused a"))
	b.reload()
	b.see(css(".entry.refused").saying("Too good to lose").find(".error").saying("uuid"))
	b.see(css(".page-note").saying("won’t be tried again"))
	b.gone(css(".page-note").saying("sent by itself"))
	b.click(css(".entry .edit"))
	b.click(css("dialog button[type=submit]"))
	b.see(heading("Everything is sent"))
	b.click(navLink("Home"))
	b.seeMessages([]string{"Too good to lose", "A cuckoo"})
}

func TestAWaitingPostIsKeptThoughStorageIsFull(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	lark.Post(t, strings.Repeat("la", 140))
	line := newLine(t)
	b := signedIn(t, line.URL, lark)
	b.await(`localStorage["chirper.v1.feed"]?.includes("lala")`)
	b.await(`(() => {
		for (let size = 1 << 22, n = 0; size > 0; ) {
			try { localStorage.setItem("filler" + n++, "x".repeat(size)) } catch { size >>= 1 }
		}
		return true
	})()`)

	line.sever()
	b.post("Kept")
	b.await(`Object.keys(localStorage).some(key => key.includes(".outbox."))`)
}

func TestSigningOutClearsWhatWasKeptInEveryTab(t *testing.T) {
	s := newScene(t)
	kill(t, "like")
	s.one.toggleLike(song)
	s.two.fill(composer, "A private draft")
	s.one.await(`Object.values(localStorage).join().includes("A private draft")`)

	s.one.click(css(".sign-out"))
	s.one.see(css("dialog").saying("1 unsent item"))
	s.one.confirm()
	s.one.see(heading("Sign in"))
	s.two.see(heading("Sign in"))
	s.one.await("localStorage.length + sessionStorage.length === 0")
	s.one.await(`fetch("/api/activity/%s/feed").then(r => r.status === 401)`, s.heron.ID)
}

func TestAnExpiredSignInKeepsUnsentWritesForTheSameUser(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	line := newLine(t)
	b := signedIn(t, line.URL, lark)
	other := b.newTab()
	other.open("/")
	other.fill(composer, "Half a thought")

	// Any request of either tab may be the first to be refused, so the post must be waiting by then.
	line.through(failWrites)
	b.post("Worth the wait")
	b.see(unsent("Worth the wait"))
	call(b, network.ClearBrowserCookies, cdp.Empty{})
	line.through(nil)
	b.see(css("main").saying("Your sign-in has expired"))
	b.signIn(lark.ID, apitest.Password)
	b.see(chirp("Worth the wait"))
	other.seeDraft("Half a thought")
}
