package browser

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
)

var screenshots = flag.String("screenshots", "", "save a picture of every page, at each size and in each theme, in this `folder`")

type size struct {
	name          string
	width, height int64
}

var sizes = []size{{"phone", 375, 740}, {"desktop", 1280, 800}}

func (b *tab) resize(s size) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(s.width, s.height))
}

func TestEveryPageIsAccessibleInBothThemes(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	axe, err := os.ReadFile("../../web/node_modules/axe-core/axe.min.js")
	if err != nil {
		t.Skip(`the accessibility test needs axe-core: run "npm ci" in web`)
	}
	lark, heron, swift := newAccount(t, "lark"), newAccount(t, "heron"), newAccount(t, "swift")
	setProfile(t, lark, "Test Lark", "A test account. Sings on the way up, and on the way down.")
	lark.Follow(t, heron.ID)
	heron.Follow(t, lark.ID)
	swift.Follow(t, lark.ID)
	swift.Post(t, "Haven’t landed since March.")
	heron.Post(t, "صباح الخير من ضفة النهر")
	lark.Like(t, heron.Post(t, "Standing very still with @"+lark.ID+". #river https://example.org/herons"))
	posted := lark.Post(t, "Up before dawn again. The view is worth it. #river")
	heron.Like(t, posted)
	swift.Like(t, posted)

	goOnline(t, heron)
	_ = swift.Dial(t, "/api/presence", nil).Conn.CloseNow()

	line := newLine(t)
	b := newBrowser(t, line.URL)
	check := func(name string, ready elements) {
		t.Helper()
		b.see(ready)
		b.gone(css(".skeleton"))
		b.audit(name, string(axe))
	}
	visit := func(name, path string, ready elements) {
		t.Helper()
		// As the back button would: a page load would mean compiling axe-core again.
		eval[chromedp.Void](b, fmt.Sprintf(`history.pushState(1, "", %s); dispatchEvent(new PopStateEvent("popstate"))`, quote(path)))
		check(name, ready)
	}

	b.open("/@" + lark.ID)
	check("visitor", chirp("dawn"))
	b.click(navLink("Join Chirper"))
	b.signUp("", "-")
	check("sign-up", css(".note.error"))
	visit("sign-in", "/signin", css(".demo button"))
	b.signIn(lark.ID, apitest.Password)
	b.see(unreadBadge.saying("5"))
	check("home", chirp("dawn"))
	b.click(chirp("dawn").find(".delete"))
	check("confirm", css("dialog"))
	b.press(kb.Escape)
	b.click(css(".compose"))
	b.fill(css("dialog textarea"), fmt.Sprintf("%0290d", 0))
	check("compose", css("dialog .over"))
	b.fill(css("dialog textarea"), "")
	b.press(kb.Escape)
	visit("notifications", "/notifications", css(".notification.new"))
	visit("profile", "/@"+lark.ID, chirp("dawn"))
	visit("followers", "/@"+lark.ID+"/followers", css("main .person"))
	visit("following", "/@"+heron.ID+"/following", css("main .person").saying(lark.ID))
	visit("last-seen", "/@"+swift.ID+"/following", css(".last-seen time"))
	visit("edit-profile", "/settings/profile", field("bio"))
	visit("chirp", "/@"+lark.ID+"/chirps/"+posted.UUID+"/likes", css(".likers .person"))
	visit("people", "/people", css("main .reason"))
	visit("trends", "/search", css("main .trends"))
	visit("search", "/search?q="+lark.ID, css("main").having(".person .online-dot").having(".chirp"))
	visit("tag", "/tags/river", chirp("dawn"))
	visit("missing", "/nowhere", heading("no page here"))

	b.click(navLink("Home"))
	line.sever()
	b.toggleLike("dawn")
	b.post("Is anyone there?")
	check("outage", notice.saying("2 waiting"))
	b.click(navLink("Outbox"))
	check("outbox", css(".entry"))
	visit("unavailable", "/@"+swift.ID, heading("Can’t load"))
}

// audit runs axe-core on the page as it stands: light on a phone, dark on a phone, and so on.
func (b *tab) audit(name, axe string) {
	b.t.Helper()
	if !eval[bool](b, `"axe" in window`) {
		eval[chromedp.Void](b, axe)
	}
	for _, size := range sizes {
		b.resize(size)
		for _, theme := range []string{"light", "dark"} {
			call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
			})
			view := fmt.Sprintf("%s-%s-%s", name, size.name, theme)
			for _, violation := range eval[[]string](b, violations) {
				b.t.Errorf("%s: %s", view, violation)
			}
			if *screenshots != "" {
				picture := result(b, chromedp.CaptureScreenshot())
				if err := os.WriteFile(filepath.Join(*screenshots, view+".png"), picture, 0o600); err != nil {
					b.t.Fatal(err)
				}
			}
		}
	}
}

// violations lists what axe-core finds, of any gravity. Preloading would fetch the style sheet again.
const violations = `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) =>
	violations.flatMap(({id, impact, nodes}) => nodes.map(node => [impact, id, node.html, node.failureSummary].join(": "))))`
