package browser

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
)

// signedIn opens a new browser on the account's feed. It goes round the form, which has its own tests.
func signedIn(t *testing.T, base string, a apitest.User) *tab {
	t.Helper()
	b := newBrowser(t, base)
	b.open("/icon.svg")
	// A busy machine may refuse the first tries.
	b.await(`(
		localStorage["chirper.v1.session"] = JSON.stringify(%[1]s),
		fetch("/api/login", {
			method: "POST",
			headers: {"Content-Type": "application/json"},
			body: JSON.stringify({userId: %[1]s, password: %[2]s}),
		}).then(answer => answer.ok))`, quote(a.ID), quote(apitest.Password))
	b.open("/")
	b.awaitFeed()
	return b
}

func (b *tab) signIn(id, password string) {
	b.t.Helper()
	b.fill(field("userId"), id)
	b.fill(field("password"), password)
	b.press(kb.Enter)
}

func (b *tab) signUp(name, id string) {
	b.t.Helper()
	b.fill(field("name"), name)
	b.signIn(id, apitest.Password)
}

// awaitFeed waits until the feed has come from a service, not just from the browser's storage.
func (b *tab) awaitFeed() {
	b.t.Helper()
	b.see(composer)
	b.await(`/That’s everything|Loading more|quiet in here/.test(document.querySelector("main").textContent)`)
}

func (b *tab) post(text string) {
	b.t.Helper()
	b.fill(composer, text)
	b.click(css("main > .composer button[type=submit]"))
}

func (b *tab) toggleLike(text string) {
	b.t.Helper()
	b.click(chirp(text).find(".like"))
}

// seeLikes waits until the chirp shows this count, and the heart is filled or not.
func (b *tab) seeLikes(text string, likes int, liked bool) {
	b.t.Helper()
	b.await("Number(%s[0].textContent) === %d", chirp(text).find(fmt.Sprintf(".like[aria-pressed=%t]", liked)), likes)
}

func (b *tab) confirm() {
	b.t.Helper()
	b.click(css("dialog .confirm"))
}

// awaitSent waits until the outbox is empty.
func (b *tab) awaitSent() {
	b.t.Helper()
	b.await(`!Object.keys(localStorage).some(key => key.includes(".outbox."))`)
	b.gone(outboxBadge)
}

func (b *tab) scrollTo(y int) {
	b.t.Helper()
	// The page hears of a scroll in the next frame, and has drawn itself by the one after.
	eval[chromedp.Void](b, fmt.Sprintf(`scrollTo(0, %d); new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))`, y))
}

// scrollToEnd goes on scrolling until the list says that there is no more.
func (b *tab) scrollToEnd() {
	b.t.Helper()
	b.await("(scrollTo(0, 1e6), %s.length > 0)", css(".list-foot").saying("That’s everything"))
}
