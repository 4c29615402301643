package browser

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
)

func TestADeletedAccountLeavesNothingInAnyBrowserAndCanComeBack(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	lark.Post(t, "Up before dawn")
	away, home := signedIn(t, system.URL, lark), signedIn(t, system.URL, lark)
	homeToo := home.newTab()
	homeToo.open("/")
	homeToo.fill(composer, "A draft at home")
	away.fill(composer, "A draft elsewhere")

	home.resize(sizes[0])
	home.click(navLink("Profile"))
	home.click(css("a[aria-label=Settings]"))
	home.click(css(".delete-account"))
	password := css("dialog [name=password]")
	home.await("document.activeElement === %s[0]", password)
	home.fill(password, "not the password")
	home.press(kb.Enter)
	home.see(css("dialog [role=alert]").saying("isn’t your password"))
	home.inspect("delete-account")
	home.fill(password, apitest.Password)
	home.press(kb.Enter)

	home.see(farewell("will be erased for good on"))
	away.see(farewell("Your account was deleted"))
	for _, b := range []*tab{home, homeToo, away} {
		b.see(heading("Sign in"))
		b.await("localStorage.length + sessionStorage.length === 0")
	}

	home.signIn(lark.ID, apitest.Password)
	home.see(farewell("isn’t erased yet"))
	home.inspect("reactivate")
	home.click(css("button").saying("Reactivate"))
	home.see(chirp("dawn"))

	system.MustRun(t, "users", "suspend", lark.ID)
	home.see(farewell("was suspended"))
	home.signIn(lark.ID, apitest.Password)
	home.see(css("[role=alert]").saying("is suspended"))
}

func TestTheDownloadHasEachServicesShareAndNamesOneThatIsDown(t *testing.T) {
	needBrowser(t)
	lark := newAccount(t, "lark")
	lark.Like(t, lark.Post(t, "Up before dawn"))
	b := signedIn(t, system.URL, lark)
	b.click(navLink("Settings"))
	type archive struct {
		UserID      string
		Unavailable []string
		Services    map[string]json.RawMessage
	}
	download := func() (file archive) {
		// The page may not fetch a blob's address, so the test takes the blob as it is given one.
		eval[chromedp.Void](b, `
			window.file = undefined;
			window.address ??= URL.createObjectURL;
			URL.createObjectURL = (blob) => address(window.file = blob)`)
		b.click(css(".download:not([aria-disabled=true])"))
		b.await("window.file")
		if err := json.Unmarshal([]byte(eval[string](b, "file.text()")), &file); err != nil {
			t.Fatal(err)
		}
		if file.UserID != lark.ID || !strings.Contains(string(file.Services["chirp"]), "Up before dawn") ||
			!strings.Contains(string(file.Services["friend"]), "Test "+lark.ID) {
			t.Errorf("the file lacks the user's id, chirp or name: %s", file)
		}
		return file
	}

	restart := kill(t, "like")
	if file := download(); !slices.Equal(file.Unavailable, []string{"like"}) || file.Services["like"] != nil {
		t.Errorf("with like down, the file says that %v are unavailable", file.Unavailable)
	}
	b.see(css(".callout").saying("The like service was down"))
	b.scrollTo(1000)
	b.inspect("download")

	restart()
	if file := download(); len(file.Unavailable) > 0 || file.Services["like"] == nil {
		t.Errorf("with all up, the file lacks like's share, or says that %v are unavailable", file.Unavailable)
	}
	b.gone(css(".callout"))
}

func TestSettingsListWhomTheUserBlockedAndMuted(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heron := newAccount(t, "lark"), newAccount(t, "heron")
	lists := map[string]string{"Blocked": "/api/users/" + lark.ID + "/blocks", "Muted": "/api/users/" + lark.ID + "/mutes"}
	for _, list := range lists {
		lark.Retry(t, http.MethodPut, list+"/"+heron.ID, nil).Want(t, http.StatusNoContent)
	}
	b := signedIn(t, system.URL, lark)
	b.click(navLink("Settings"))
	for tab, list := range lists {
		b.click(navLink(tab))
		b.see(css(".screened .person").saying("Test " + heron.ID))
		if tab == "Blocked" {
			b.inspect("blocked")
		}
		b.click(css(".screened .undo"))
		b.see(css("main").saying("You haven’t " + strings.ToLower(tab) + " anyone"))
		b.awaitSent()
		if left := apitest.Get[[]string](t, lark.Client, list); len(left) > 0 {
			t.Errorf("%s still has %v", list, left)
		}
	}
}
