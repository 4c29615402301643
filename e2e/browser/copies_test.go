package browser

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// The tests here show one chirp or person in several places, and change it behind the page's back.

// lag repeats the first response to each read of a path, like a read model that has stopped.
func lag(path string) interceptor {
	var first sync.Map
	return func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		if r.Method != http.MethodGet || r.URL.Path != path {
			gateway.ServeHTTP(w, r)
			return
		}
		response := httptest.NewRecorder()
		gateway.ServeHTTP(response, r)
		body, _ := first.LoadOrStore(r.URL.RequestURI(), response.Body.Bytes())
		_, _ = w.Write(body.([]byte))
	}
}

// refuse fails the requests under a path, like a service that is down.
func refuse(prefix string) interceptor {
	return func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		if strings.HasPrefix(r.URL.Path, prefix) {
			http.Error(w, "down", http.StatusBadGateway)
			return
		}
		gateway.ServeHTTP(w, r)
	}
}

// current reads a path once its read model has caught up.
func current[T any](t *testing.T, u apitest.User, path string) T {
	t.Helper()
	var response apitest.Response
	testenv.Eventually(t, "a current response", func() bool {
		response = u.With("Chirper-After", "head").Do(http.MethodGet, path, nil)
		return response.Status == http.StatusOK && response.Header.Get("Chirper-Stale") == ""
	})
	return apitest.As[T](t, response)
}

// step is t.Run for steps that share a tab.
func (b *tab) step(name string, run func(t *testing.T)) {
	whole := b.t
	defer func() { b.t = whole }()
	whole.Run(name, func(t *testing.T) {
		b.t = t
		run(t)
	})
}

func TestADeletedChirpGoesFromEveryList(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	heron, swift := newAccount(t, "heron"), newAccount(t, "swift")
	line := newLine(t)
	b := signedIn(t, line.URL, heron)
	lastPosted := func(t *testing.T) apitest.Chirp {
		return current[[]apitest.Chirp](t, heron, "/api/chirps/"+heron.ID)[0]
	}
	postUnanswered := func(text string) {
		line.through(loseAnswers)
		b.post(text)
		b.see(outboxBadge)
	}
	// The chirp that takes its place shows when the page has a new snapshot.
	replaceWhileOffline := func(t *testing.T, text string) {
		line.sever()
		heron.Delete(t, lastPosted(t))
		heron.Post(t, text)
		current[[]apitest.Chirp](t, heron, "/api/activity/"+heron.ID+"/feed")
		line.restore()
		b.see(chirp(text))
	}

	b.step("deleted on another device while offline", func(t *testing.T) {
		postUnanswered("Soon regretted") // so that the response is the last word on it
		line.through(nil)
		b.awaitSent()
		replaceWhileOffline(t, "First")
		b.seeMessages([]string{"First"})
	})

	b.step("deleted before its post was answered", func(t *testing.T) {
		postUnanswered("Never answered")
		replaceWhileOffline(t, "Second")
		line.through(nil)
		b.awaitSent()
		b.seeMessages([]string{"Second", "First"})
	})

	b.step("on a profile that lags, after Back and after a reload", func(t *testing.T) {
		heron.Post(t, "Opened and deleted")
		lastPosted(t)
		line.through(lag("/api/chirps/" + heron.ID))
		b.click(navLink("Profile"))
		b.click(chirp("Opened and deleted").find(".when"))
		b.click(css(".detail .delete"))
		b.confirm()
		b.see(heading("This chirp has flown"))
		b.awaitSent()
		b.back()
		b.seeMessages([]string{"Second", "First"})
		b.reload()
		b.seeMessages([]string{"Second", "First"})
	})

	b.step("in a mention by someone who isn't followed", func(t *testing.T) {
		line.through(nil)
		b.click(navLink("Home"))
		unseen := swift.Post(t, "Psst, @"+heron.ID)
		b.see(unreadBadge.saying("1"))
		swift.Delete(t, unseen)
		b.gone(unreadBadge)

		b.click(navLink("Notifications"))
		seen := swift.Post(t, "Look, @"+heron.ID)
		b.see(css(".notification").saying("Look"))
		swift.Delete(t, seen)
		b.see(heading("Nothing yet"))
	})

	b.step("in a search index that lags", func(t *testing.T) {
		word := testenv.Unique("reed")
		swift.Post(t, "Kept "+word)
		doomed := swift.Post(t, "Doomed "+word)
		line.through(lag("/api/search/chirps"))
		current[[]apitest.Chirp](t, swift, "/api/search/chirps?q="+word)
		b.await(`fetch("/api/search/chirps?q=%s").then(r => r.json()).then(found => found.length === 2)`, word)
		swift.Delete(t, doomed)
		b.click(navLink("Search"))
		b.fill(searchBox, word)
		b.see(css(".page-note").saying("still catching up"))
		b.seeMessages([]string{"Kept " + word})
		line.through(nil)
		b.gone(css(".page-note"))
	})
}

func TestAPersonIsTheSameEverywhere(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	heron, lark := newAccount(t, "heron"), newAccount(t, "lark")
	lark.Follow(t, heron.ID)
	sung := lark.Post(t, song)
	line := newLine(t)
	b := signedIn(t, line.URL, heron)
	listed := css("main .person")

	b.step("follows", func(*testing.T) {
		seeFollowers := func(count string, rows int) {
			b.t.Helper()
			b.see(navLink("Followers " + count))
			b.count(listed.saying(heron.ID), rows)
		}
		b.open("/@" + lark.ID + "/followers")
		b.see(heading("No followers yet"))
		// With its answer lost, the follow is first in the outbox alone, and then in the server's count too.
		line.through(loseAnswers)
		b.click(followButton)
		seeFollowers("1", 1)
		b.see(outboxBadge)
		b.reload()
		seeFollowers("1", 1)
		line.through(nil)
		b.awaitSent()
		seeFollowers("1", 1)

		line.through(refuse("/api/users/" + heron.ID + "/friends/"))
		b.click(navLink("Profile"))
		b.click(navLink("Following 1"))
		b.click(listed.saying(lark.ID).find(".follow"))
		b.see(navLink("Following 0"))
		b.see(heading("Not following anyone yet"))
		b.back()
		b.back()
		seeFollowers("0", 0)
		line.through(nil)
		b.awaitSent()
		seeFollowers("0", 0)
	})

	b.step("a new name and bio", func(t *testing.T) {
		b.click(navLink("Profile"))
		b.click(navLink("Followers"))
		b.see(listed.saying("Test " + lark.ID))
		b.click(navLink("Home"))
		setProfile(t, lark, "Skylark", "Sings on the wing")
		b.back()
		b.see(listed.saying("Skylark").saying("Sings on the wing"))

		b.await(`localStorage["chirper.v1.names"]?.includes("Skylark")`)
		b.open("/icon.svg")
		setProfile(t, lark, "Woodlark", "Sings from a tree")
		line.through(refuse("/api/activity/")) // Its notifications have the name too.
		b.open("/@" + lark.ID + "/chirps/" + sung.UUID)
		b.see(chirp(song).find(".name").saying("Woodlark"))

		line.through(nil)
		heron.Follow(t, lark.ID)
		b.open("/@" + heron.ID + "/following")
		b.see(listed.saying("Sings from a tree"))
		setProfile(t, lark, "Woodlark", "Has stopped singing")
		b.see(listed.saying("Has stopped singing"))
	})
}
