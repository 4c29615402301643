package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// Neither browser reloads after signing up: all that each sees of the other comes live.
func journey(t *testing.T, site string) {
	larkID, heronID := testenv.Unique("lark"), testenv.Unique("heron")
	lark, heron := newBrowser(t, site), newBrowser(t, site)
	for b, id := range map[*tab]string{lark: larkID, heron: heronID} {
		b.open("/")
		b.click(css("a").saying("Create an account"))
		b.signUp("Test "+id, " @"+strings.ToUpper(id)+" ")
		b.see(heading("It’s quiet in here"))
	}
	lark.post("Up before dawn")
	lark.see(chirp("Up before dawn"))

	// Heron finds lark, and can like only by following.
	heron.click(navLink("Search"))
	heron.fill(css("[type=search]"), " @"+strings.ToUpper(larkID))
	heron.click(css("main .person .identity").saying(larkID))
	heron.at("/@" + larkID)
	heron.toggleLike("Up before dawn")
	heron.see(heading("Only followers can like"))
	heron.confirm()
	heron.see(followButton.saying("Following"))
	heron.see(navLink("Followers 1"))
	heron.seeLikes("Up before dawn", 1, true)

	lark.seeLikes("Up before dawn", 1, false)
	lark.see(unreadBadge.saying("2"))
	lark.click(navLink("Notifications"))
	lark.see(css(".notification.new").saying(heronID).saying("followed you"))
	lark.see(css(".notification.new").saying("liked your chirp").saying("Up before dawn"))
	lark.gone(unreadBadge)

	// Lark follows back, and sees heron's chirp arrive with its links.
	lark.click(css(".notification .author"))
	lark.see(css(".chip").saying("Follows you"))
	lark.click(followButton)
	lark.click(navLink("Home"))
	heron.click(navLink("Home"))
	heron.see(chirp("Up before dawn"))
	river := testenv.Unique("River") // A tag's page has everyone's chirps, and tests share the system.
	heron.post("Fishing with @" + larkID + " at the #" + river + " https://example.org/reeds")
	lark.see(chirp("Fishing").find(`a[href="/@` + larkID + `"]`))
	lark.see(chirp("Fishing").find(`a[href="https://example.org/reeds"]`))
	lark.see(unreadBadge.saying("1"))
	lark.click(chirp("Fishing").find(`a[href="/tags/` + strings.ToLower(river) + `"]`))
	lark.see(heading("#" + strings.ToLower(river)))
	lark.count(chirp(""), 1)
	lark.back()

	// Heron watches the chirp's own page while lark likes and unlikes it.
	heron.click(chirp("Fishing").find(".when"))
	heron.click(navLink("Likes"))
	heron.see(heading("No likes yet"))
	lark.toggleLike("Fishing")
	heron.seeLikes("Fishing", 1, false)
	heron.see(css(".likers .person").saying(larkID))
	lark.toggleLike("Fishing")
	heron.seeLikes("Fishing", 0, false)
	heron.see(heading("No likes yet"))

	// A new name and a delete reach lark's feed.
	heron.click(navLink("Profile"))
	heron.click(css("a").saying("Edit profile"))
	heron.fill(field("name"), "Grey Heron")
	heron.fill(field("bio"), "Stands very still.")
	heron.click(css("button").saying("Save"))
	heron.see(css(".profile .bio").saying("Stands very still."))
	lark.see(chirp("Fishing").find(".name").saying("Grey Heron"))
	heron.click(chirp("Fishing").find(".delete"))
	heron.confirm()
	heron.gone(chirp("Fishing"))
	lark.gone(chirp("Fishing"))

	// An unfollow empties the feed, and the lists follow.
	heron.click(navLink("Followers"))
	heron.see(css("main .person").saying(larkID))
	heron.click(navLink("Following"))
	heron.click(css("main .person").saying(larkID).find(".follow"))
	heron.see(navLink("Following 0"))
	heron.click(navLink("Home"))
	heron.see(heading("It’s quiet in here"))
}

func TestFormsSayWhatIsWrong(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	b := newBrowser(t, system.URL)
	b.open("/signup")
	b.signUp("Test Lark", "a/b")
	b.see(css("[name=userId][aria-invalid=true]"))
	b.fill(field("name"), "\u3164")
	b.signIn(lark.ID, "日本語")
	b.see(css(".error").saying("nothing visible"))
	b.see(css(".error").saying("at least 8 characters"))
	b.signUp("Test Lark", lark.ID)
	b.see(css("[role=alert]").saying("That username is taken"))

	b.open("/notifications")
	b.signIn(lark.ID, "not the password")
	b.see(css("[role=alert]").saying("don’t match"))
	b.signIn(lark.ID, apitest.Password)
	b.see(heading("Notifications"))
}

func TestADemoAccountIsOneClickAway(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	b := newBrowser(t, system.URL)
	b.open("/")
	b.count(css(".demo button"), 3)
	b.click(css(".demo button").saying("@wren"))
	b.see(chirp("@finch"))
}

func TestNoDemoAccountIsOfferedWithoutTheSeed(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	b := newBrowser(t, systemtest.Start(t, "--no-seed").URL)
	b.open("/")
	b.await(`performance.getEntriesByType("resource").filter(r => r.responseStatus === 404).length >= 3`)
	b.gone(css(".demo"))
}

func TestAVisitorCanReadAndIsBroughtBackAfterSigningIn(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heron := newAccount(t, "lark"), newAccount(t, "heron")
	posted := lark.Post(t, "Open to all")
	path := "/@" + lark.ID + "/chirps/" + posted.UUID
	b := newBrowser(t, system.URL)
	b.open(path)
	b.see(chirp("Open to all").saying("Only followers"))
	b.toggleLike("Open to all")
	b.signIn(heron.ID, apitest.Password)
	b.see(navLink("Outbox"))
	b.at(path)

	// Heron doesn't follow lark, and still sees this chirp change.
	b.see(heading("No replies yet"))
	lark.Like(t, posted)
	b.seeLikes("Open to all", 1, false)
}

func TestTheKeyboardAloneCanPostAndDelete(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	b := signedIn(t, system.URL, newAccount(t, "lark"))
	tabTo := func(e elements) {
		t.Helper()
		testenv.Eventually(t, "Tab reaches "+string(e), func() bool { // A fixed number of presses may end before the page is ready.
			b.press(kb.Tab)
			return eval[bool](b, string(e)+".includes(document.activeElement)")
		})
	}

	tabTo(css(".compose"))
	b.press(kb.Enter)
	b.see(css("dialog textarea:focus"))
	b.press("No mouse")
	b.press(kb.Enter, chromedp.ModifierCtrl)
	b.see(chirp("No mouse"))
	b.see(css(".compose:focus"))

	tabTo(css(".chirp .delete"))
	b.press(kb.Enter)
	b.see(css("dialog :focus"))
	b.press(kb.Escape)
	b.see(chirp("No mouse").find(".delete:focus"))
	b.see(css("body:not(:has(dialog))")) // The browser moves the focus first, and tells the page of the closing afterwards.
	b.press(kb.Enter)
	tabTo(css("dialog .confirm"))
	b.press(kb.Enter)
	b.gone(chirp("No mouse"))

	tabTo(navLink("Notifications"))
	b.press(kb.Enter)
	b.see(css("h1:focus").saying("Notifications"))
}
