package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func (b *tab) seeDraft(text string) {
	b.t.Helper()
	b.await("%s[0].value === %s", composer, quote(text))
}

// doubleClick's second click lands on whatever the first has put under the pointer.
func (b *tab) doubleClick(e elements) {
	b.t.Helper()
	b.see(e)
	at := eval[[2]float64](b, `((element) => {
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+string(e.visible())+`[0])`)
	b.do(chromedp.MouseClickXY(at[0], at[1]), chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
}

func TestNoTextIsLost(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	one := signedIn(t, system.URL, lark)
	one.fill(composer, "Half a thought")
	two := one.newTab()
	two.open("/")
	two.seeDraft("Half a thought")

	// Posting something else in one tab leaves the other's draft saved.
	two.post("Something else")
	one.see(chirp("Something else"))
	one.reload()
	one.seeDraft("Half a thought")

	// A draft that is finished and posted goes from both boxes.
	two.reload()
	two.seeDraft("Half a thought")
	eval[chromedp.Void](two, string(composer)+"[0].focus(), "+string(composer)+"[0].setSelectionRange(99, 99)")
	two.press(", wholr\be")
	two.click(css("main > .composer button[type=submit]"))
	one.see(chirp("Half a thought, whole"))
	one.seeDraft("")
	one.reload()
	one.awaitFeed()
	one.seeDraft("")

	// Saving a name leaves a bio that was changed elsewhere, and that this page hasn't heard of.
	one.open("/settings/profile")
	one.fill(field("name"), "Skylark")
	eval[chromedp.Void](one, `{
		const send = fetch;
		window.fetch = async (url, request) => {
			if (request?.method === "PATCH") await send(url, {method: "PATCH", body: '{"bio":"From elsewhere"}'});
			return send(url, request);
		};
	}`)
	one.click(css(".form [type=submit]"))
	one.see(css(".profile").saying("Skylark").saying("From elsewhere"))
}

func TestAReaderKeepsTheirPlace(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heronID := newAccount(t, "lark"), testenv.Unique("heron")
	setProfile(t, lark, "Lark of the Long Meadow and the Wide Grey Moorland", "Up early")
	lark.Post(t, "Is anyone called @"+heronID+"?")
	heron := apitest.New(system.URL).SignUp(t, heronID)
	for range 25 {
		lark.Post(t, "Morning, @"+heron.ID)
	}
	postNumbered(t, lark, 1, 5)
	lark.Post(t, "Wait for it"+strings.Repeat("\n", 260)+"there")
	testenv.Eventually(t, "the mentions", func() bool {
		return len(apitest.All[struct{}](t, heron.Client, "/api/activity/"+heron.ID+"/notifications")) >= 25
	})
	b := signedIn(t, system.URL, heron)

	scene := func(name string, play func()) {
		t.Log(name)
		play()
	}
	scene("all unread notifications are new, and none is older than the account", func() {
		b.click(navLink("Notifications"))
		b.gone(unreadBadge)
		b.await("(scrollTo(0, 1e6), %s.length === 0)", css(".list-foot"))
		b.count(css(".notification"), 25)
		b.count(css(".notification.new"), 25)
	})

	scene("a long name is whole, and a tall chirp is folded", func() {
		b.resize(sizes[0])
		b.open("/@" + lark.ID)
		b.await("%s.some(name => name.scrollWidth <= name.clientWidth)", css(".profile .name").saying("Moorland"))
		tall := chirp("Wait for it")
		b.see(tall.find(".unfold"))
		b.count(css(".unfold"), 1)
		b.await("%s[0].offsetHeight < 600", tall)
		b.click(tall.find(".unfold"))
		b.await("%s[0].offsetHeight > 5000", tall)
		b.click(tall.find(".unfold"))
		b.await("%s[0].offsetHeight < 600", tall)
	})

	scene("Back and a reload return to a chirp on the second page", func() {
		b.scrollToEnd()
		reading := chirp("Is anyone called")
		place := b.topOf(reading)
		isThere := func() { b.await("Math.abs(%s[0].getBoundingClientRect().top - %v) < 2", reading, place) }
		b.click(reading.find(".when"))
		b.see(heading("No replies yet"))
		b.back()
		isThere()
		b.see(reading.find(".when:focus"))
		b.reload()
		isThere()
	})

	scene("a double click acts once, and a delete passes the focus on", func() {
		postNumbered(t, heron, 1, 3)
		b.open("/@" + heron.ID)
		b.doubleClick(chirp("Song 002").find(".delete"))
		b.doubleClick(css("dialog .confirm"))
		b.seeMessages([]string{"Song 003", "Song 001"})
		b.see(chirp("Song 001").find(":focus"))
		b.at("/@" + heron.ID)

		b.open("/@" + lark.ID)
		b.doubleClick(followButton)
		b.awaitSent()
		wantEvents(t, heron, "friend", "UserCreated", "FriendAdded")
	})

	scene("any address gets a page", func() {
		b.open("/@john.doe")
		b.see(heading("There’s no page here"))
	})
}
