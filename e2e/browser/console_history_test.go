package browser

import (
	"fmt"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
)

const laterBio = "Written later."

func (l lab) find(text string) {
	l.t.Helper()
	l.fill(css(".find input"), text)
	l.press(kb.Enter)
}

func (l lab) remembers() {
	const markup = `<img src=x onerror="throw 1"> & <b>bold</b>`
	user := apitest.New(l.system.URL).SignUp(l.t, "auk")
	l.system.MustRun(l.t, "consumers", "pause", "activity/people")
	user.Retry(l.t, "PATCH", "/api/users/auk", apitest.JSON{"name": "Test Auk", "bio": markup}).Want(l.t, 200)

	l.click(navLink("History"))
	l.find("auk")
	l.click(css(".events button").saying("ProfileChanged"))
	l.see(css(".entity .state").saying("<b>bold</b>"))
	l.gone(css(".entity :is(img, b)"))
	l.see(css(".waterfall li:first-child").saying("gateway"))
	l.see(css(".readers .applied").saying("friend/followers"))
	l.see(css(".readers .pending").saying("activity/people"))
	l.gone(css(".waterfall [data-kind=consumer]").saying("people"))
	l.system.MustRun(l.t, "consumers", "resume", "activity/people")
	l.see(css(".readers .applied").saying("activity/people"))
	l.see(css(".waterfall [data-kind=consumer]").saying("people"))
	l.check("history")

	eval[chromedp.Void](l.tab, `document.querySelector(".scrubber input").focus()`)
	l.press(kb.ArrowLeft)
	l.see(css(".entity h3").saying("UserCreated"))
	l.gone(css(".entity .state").saying("bold"))
	l.see(css(".entity .state").saying("auk"))

	l.find("  @AUK ")
	l.see(css(".entity .state").saying("bold"))
	user.Retry(l.t, "PATCH", "/api/users/auk", apitest.JSON{"bio": laterBio}).Want(l.t, 200)
	l.press(kb.Enter)
	l.see(css(".entity .state").saying(laterBio))
	l.count(css(".events button"), 3)
}

func (l lab) searches() {
	api := apitest.New(l.system.URL)
	tern, skua := api.SignUp(l.t, "tern"), api.SignUp(l.t, "skua")
	posted := tern.Post(l.t, "Liked again and again")
	skua.Post(l.t, "By another")
	skua.Follow(l.t, tern.ID)
	skua.Like(l.t, posted)
	const events = 103
	for i := range events - 1 {
		tern.Retry(l.t, []string{"PUT", "DELETE"}[i%2], posted.Path()+"/likes/tern", nil).Want(l.t, 200)
	}
	asOf := func(number int) elements {
		return css(".scrubber").saying(fmt.Sprintf("event %d of %d", number, events))
	}

	l.click(navLink("History"))
	l.click(css(".segments a").saying("chirp"))
	l.see(css(".key-hint code").saying("/"))
	l.find("@Tern")
	l.await(`%s.map(e => e.textContent).join() === %s`, css(".events .key"), quote("tern/"+posted.UUID))

	l.click(css(".segments a").saying("like"))
	l.see(css(`[aria-label="The like log"]`))
	l.find("tern")
	l.see(css(".entity").saying("no entity with this key"))
	l.await(`%s.length === 50`, css(".events .key").saying(posted.UUID))
	l.click(css(".events button"))
	l.see(asOf(events))
	l.reload()
	l.see(asOf(events))
	l.see(css(".events li:first-child [aria-pressed=true]"))

	eval[chromedp.Void](l.tab, `document.querySelector(".scrubber input").focus()`)
	l.press(kb.Home)
	l.see(asOf(1))
	l.reload()
	l.see(asOf(1))
	l.see(css(".entity .data").saying("skua"))

	l.find("skua") // Only a field of the event names the liker.
	l.await(`%s.map(e => e.textContent).join() === %s`, css(".events .key"), quote("tern/"+posted.UUID))
}
