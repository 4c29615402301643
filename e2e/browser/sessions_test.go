package browser

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

const newPassword = "a newer password"

func farewell(text string) elements { return css(".welcome .callout").saying(text) }

// refuseWrites keeps whatever the page writes in its outbox.
func refuseWrites(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
	if r.Method != http.MethodGet && r.URL.Path != "/api/login" {
		panic(http.ErrAbortHandler)
	}
	gateway.ServeHTTP(w, r)
}

func TestAnEndedSessionSaysWhyAndKeepsWhatIsUnsentForThatUserOnly(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heron := newAccount(t, "lark"), newAccount(t, "heron")
	line := newLine(t)
	away := signedIn(t, line.URL, lark)
	awayToo := away.newTab()
	awayToo.open("/@" + heron.ID)
	awayToo.see(followButton)
	line.through(refuseWrites)
	away.post("Not sent yet")
	away.fill(composer, "Half a thought")

	home := signedIn(t, system.URL, lark)
	home.click(navLink("Settings"))
	home.click(navLink("Sessions"))
	home.see(css(".session:first-child").saying("Chrome on").saying("This device"))
	home.count(css(".session .end"), 2) // The other is the test's own.
	home.inspect("sessions")
	home.click(css(".session").saying("Chrome on").find(".end"))
	home.count(css(".session .end"), 1)
	away.see(farewell("signed out from another device"))
	awayToo.see(farewell("signed out from another device"))

	away.signIn(lark.ID, apitest.Password)
	away.see(unsent("Not sent yet"))
	away.seeDraft("Half a thought")

	home.click(css(".end-all"))
	home.count(css(".session"), 1)
	away.see(farewell("signed out from another device"))
	line.through(nil)
	away.signIn(heron.ID, apitest.Password)
	away.awaitFeed()
	away.seeDraft("")
	away.await(`!/Not sent yet|Half a thought/.test(JSON.stringify([localStorage, sessionStorage, document.body.textContent]))`)
}

func TestChangingThePasswordSignsOutOnlyTheOtherDevices(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	line := newLine(t)
	away, home := signedIn(t, system.URL, lark), signedIn(t, line.URL, lark)
	homeToo := home.newTab()
	homeToo.open("/")
	homeToo.awaitFeed()

	home.click(navLink("Settings"))
	home.fill(field("current"), "not the password")
	home.fill(field("password"), newPassword)
	home.press(kb.Enter)
	home.see(css("[role=alert]").saying("isn’t your current password"))
	home.inspect("settings")

	// The new cookie arrives only after the old one has been refused, and the page has tried again.
	refusals := make(chan struct{}, 3)
	line.through(func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		changing := strings.HasSuffix(r.URL.Path, "/password")
		if !changing && !strings.HasSuffix(r.URL.Path, "/notifications") {
			gateway.ServeHTTP(w, r)
			return
		}
		answer := httptest.NewRecorder()
		gateway.ServeHTTP(answer, r)
		for i := 0; changing && i < cap(refusals); i++ {
			select {
			case <-refusals:
			case <-r.Context().Done():
			}
		}
		if answer.Code == http.StatusUnauthorized {
			select {
			case refusals <- struct{}{}:
			default:
			}
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w)
	})
	home.fill(field("current"), apitest.Password)
	home.press(kb.Enter)
	home.see(css(".toast").saying("Password changed"))
	homeToo.post("Still here")
	homeToo.see(chirp("Still here"))

	away.see(farewell("password was changed"))
	away.signIn(lark.ID, newPassword)
	away.see(chirp("Still here"))
}

func TestAResetLinkWorksOnceAndItsCodeIsInNoAddress(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	_, code, _ := strings.Cut(strings.TrimSpace(system.MustRun(t, "users", "reset", lark.ID)), "#")
	line := newLine(t)
	line.through(func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		if strings.Contains(r.RequestURI+r.Referer(), code) {
			t.Errorf("the code is in the address or the referrer of %s", r.URL.Path)
		}
		gateway.ServeHTTP(w, r)
	})
	b := signedIn(t, line.URL, lark)
	b.open("/reset")
	b.see(css("main").saying("needs a reset link"))
	choose := func(password string) {
		b.fill(field("password"), password)
		b.await(`!JSON.stringify([navigation.entries().map(e => e.url), localStorage, sessionStorage]).includes(%s)`, quote(code))
		b.press(kb.Enter)
	}

	b.await(`location.hash = %s`, quote(code+".")) // The tab is on /reset, so no page is loaded.
	// The page stays though the browser's session ends, as it has for most who need a link.
	lark.Retry(t, http.MethodDelete, "/api/users/"+lark.ID+"/sessions", nil).Want(t, http.StatusNoContent)
	b.await(`performance.getEntriesByType("resource").some(r => r.responseStatus === 401)`)
	choose("short")
	b.see(css(".note.error").saying("at least 8"))
	b.inspect("reset")
	choose(newPassword)
	b.awaitFeed()
	testenv.Eventually(t, "the earlier token to end", func() bool {
		return lark.Do(http.MethodGet, "/api/activity/"+lark.ID+"/feed", nil).Status == http.StatusUnauthorized
	})

	b.open("/reset#" + code)
	choose("yet another password")
	b.see(css("[role=alert]").saying("has been used"))
	b.click(css("main a").saying("Go back"))
	b.awaitFeed()
}
