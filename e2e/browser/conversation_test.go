package browser

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func answer(t *testing.T, u apitest.User, parent apitest.Chirp, message string) apitest.Chirp {
	t.Helper()
	body := apitest.JSON{"message": message, "replyTo": apitest.JSON{"userId": parent.UserID, "uuid": parent.UUID}}
	return apitest.As[apitest.Chirp](t, u.Retry(t, http.MethodPost, "/api/chirps/"+u.ID, body).Want(t, http.StatusCreated))
}

func setRepost(t *testing.T, u apitest.User, method string, c apitest.Chirp) {
	t.Helper()
	u.Retry(t, method, c.Path()+"/reposts/"+u.ID, nil).Want(t, http.StatusNoContent)
}

func pageOf(c apitest.Chirp) string { return "/@" + c.UserID + "/chirps/" + c.UUID }

// seeAction waits until one of a chirp's buttons has this label, which holds its count.
func (b *tab) seeAction(text, label string) {
	b.t.Helper()
	b.see(chirp(text).find(fmt.Sprintf(".action[aria-label=%q]", label)))
}

// photograph inspects a view only under -screenshots. It is for views whose parts are inspected elsewhere.
func (b *tab) photograph(view string) {
	b.t.Helper()
	if *screenshots != "" {
		b.inspect(view)
	}
}

// pressOn gives an element the focus, and presses Enter.
func (b *tab) pressOn(e elements) {
	b.t.Helper()
	b.see(e)
	eval[chromedp.Void](b, string(e)+"[0].focus()")
	b.press(kb.Enter)
}

func (b *tab) choose(menu elements, item string) {
	b.t.Helper()
	b.click(menu.find(".more"))
	b.click(css("[role=menuitem]").saying(item))
}

func TestAThreadIsLivePagedAndOutlivesItsParents(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heron, swift := newAccount(t, "lark"), newAccount(t, "heron"), newAccount(t, "swift")
	heron.Follow(t, lark.ID)
	root := lark.Post(t, "Where is everyone wintering?")
	b := signedIn(t, system.URL, heron)

	// A reply from the feed, by keyboard. Closing the dialog loses none of it.
	b.pressOn(chirp("wintering").find(".reply"))
	b.fill(css("dialog textarea"), "Same bend of the river.")
	b.photograph("reply")
	b.press(kb.Escape)
	b.see(chirp("wintering").find(".reply:focus"))
	b.seeDraft("")
	b.reload()
	b.pressOn(chirp("wintering").find(".reply"))
	b.see(css("dialog textarea:focus"))
	b.press(kb.Enter, chromedp.ModifierCtrl)
	b.seeAction("wintering", "Reply, 1 reply")
	b.click(chirp("Same bend").find(".replying-to a").saying(lark.ID))
	b.seeMessages([]string{root.Message, "Same bend of the river."})

	// The page reads the replies again once its socket has subscribed. After that only a frame can bring one.
	b.await(`performance.getEntriesByType("resource").filter(({name}) => name.endsWith("/replies")).length >= 2`)

	// Heron doesn't follow swift, whose reply comes, can be liked, and goes.
	passing := answer(t, swift, root, "Over the Congo, mostly.")
	b.seeAction("wintering", "Reply, 2 replies")
	b.toggleLike("Congo")
	awaitLikes(t, passing, 1)
	swift.Like(t, passing)
	b.seeLikes("Congo", 2, true)
	b.photograph("thread")
	swift.Delete(t, passing)
	b.gone(chirp("Congo"))

	// One's own reply shows at once, though its place is on a page that isn't loaded.
	all := []string{root.Message, "Same bend of the river."}
	for i := range 22 {
		all = append(all, answer(t, swift, root, fmt.Sprintf("Aside %02d", i)).Message)
	}
	b.seeMessages(all)
	b.reload()
	b.seeMessages(all[:21])
	b.post("One more thing")
	b.see(chirp("One more thing"))
	b.await("(scrollTo(0, 1e6), %s.length > 0)", chirp("Aside 21"))
	b.seeMessages(append(all, "One more thing"))

	// Of a deep chain, the root and the nearest twenty show, and the chirp itself is on the screen.
	chain := []apitest.Chirp{root}
	for i := range 22 {
		chain = append(chain, answer(t, lark, chain[i], fmt.Sprintf("Step %02d", i+1)))
	}
	chain = append(chain, answer(t, swift, chain[22], "Are you talking to yourself?"))
	last := answer(t, heron, chain[23], "It happens every autumn.")
	b.open(pageOf(last))
	b.count(css(".ancestors .chirp"), 21)
	b.await("%s[0].getBoundingClientRect().bottom <= innerHeight", css(".detail"))
	lark.Delete(t, chain[22])
	b.see(css(".ancestors .placeholder").saying("deleted"))
	system.MustRun(t, "users", "suspend", swift.ID)
	b.see(css(".ancestors .placeholder").saying("unavailable"))
	b.gone(chirp("talking to yourself"))
	b.photograph("thread-gaps")
	system.MustRun(t, "users", "unsuspend", swift.ID)
	b.see(chirp("talking to yourself"))

	b.click(css(".placeholder a"))
	b.at(pageOf(chain[22]))
	b.see(css(".replies .chirp").saying("talking to yourself"))
	b.click(css(".earlier a"))
	b.see(css(".detail").saying("Step 01"))
}

func TestRepostsMutesAndBlocks(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heron, swift := newAccount(t, "lark"), newAccount(t, "heron"), newAccount(t, "swift")
	heron.Follow(t, lark.ID)
	far := swift.Post(t, "Ten months without landing.")
	own := heron.Post(t, "Caught one.")
	near := lark.Post(t, "Up before dawn.")
	line := newLine(t)
	b := signedIn(t, line.URL, heron)

	// A friend's repost brings a stranger's chirp to the top, live and likeable, and takes it away again.
	setRepost(t, lark, http.MethodPut, far)
	b.seeMessages([]string{far.Message, near.Message, own.Message})
	b.see(chirp("Ten months").find(".reposted-by").saying("Test " + lark.ID + " reposted"))
	var spoiled atomic.Bool // The chirp's token is no good the first time, as after an hour.
	line.through(func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		if r.Method == http.MethodPut && !spoiled.Swap(true) {
			r.Header.Del("Friend-Token")
		}
		gateway.ServeHTTP(w, r)
	})
	b.toggleLike("Ten months")
	awaitLikes(t, far, 1)
	swift.Like(t, far)
	b.seeLikes("Ten months", 2, true)
	b.click(chirp("Ten months").find(".repost"))
	b.see(chirp("Ten months").find(".reposted-by").saying("You and 1 other reposted"))
	b.seeAction("Ten months", "Repost, 2 reposts")
	b.count(chirp("Ten months"), 1)
	b.click(chirp("Up before dawn").find(".more"))
	b.inspect("reposts")
	b.press(kb.Escape)
	setRepost(t, lark, http.MethodDelete, far)
	b.seeAction("Ten months", "Repost, 1 repost")
	b.pressOn(chirp("Ten months").find(".repost"))
	b.see(chirp("Up before dawn").find(":focus"))
	b.seeMessages([]string{near.Message, own.Message})

	setRepost(t, swift, http.MethodPut, own)
	answer(t, lark, own, "How big was it?")
	b.click(navLink("Notifications"))
	b.see(css(".notification.repost").saying("Caught one."))
	b.see(css(".notification.reply").saying("How big"))
	b.photograph("notified")

	// On a phone, each of these shows at once, and waits out an outage.
	b.resize(sizes[0])
	b.click(navLink("Home"))
	line.sever()
	b.click(chirp("Up before dawn").find(".repost"))
	b.seeAction("Up before dawn", "Repost, 1 repost, waiting to send")
	b.click(chirp("How big").find(".reply"))
	b.fill(css("dialog textarea"), "Enormous.")
	b.click(css("dialog [type=submit]"))
	b.see(unsent("Enormous.").saying("Replying to @" + lark.ID))
	b.pressOn(chirp("How big").find(".more"))
	b.press(kb.ArrowDown)
	b.see(css("[role=menuitem]:focus").saying("Block"))
	b.press(kb.ArrowDown)
	b.press(kb.Enter)
	b.seeMessages([]string{"Enormous.", own.Message})
	b.click(navLink("Notifications"))
	b.count(css(".notification"), 1)
	line.restore()
	b.awaitSent()

	// A mute leaves the profile as it is. A block empties it, and ends the follow.
	b.open("/@" + lark.ID)
	b.see(css(".profile .chip").saying("Muted"))
	b.seeAction("Up before dawn", "Repost, 1 repost")
	b.seeAction("How big", "Reply, 1 reply")
	b.choose(css(".profile"), "Unmute")
	b.click(navLink("Home"))
	b.choose(chirp("How big"), "Block")
	b.photograph("block")
	b.confirm()
	b.seeMessages([]string{"Enormous.", own.Message})
	b.awaitSent()
	b.click(chirp("Enormous.").find(".when"))
	b.see(css(".placeholder").saying("block"))
	b.inspect("blocked-parent")
	b.open("/@" + lark.ID)
	b.see(heading("You’ve blocked"))
	b.photograph("blocked-profile")
	b.click(css(".profile .undo"))
	b.see(chirp("Up before dawn"))
	b.see(css(".profile .follow.strong"))

	// A reply that meets the other's block on its way is refused, and its text is kept.
	b.open(pageOf(far))
	b.see(css(".detail"))
	line.sever()
	b.post("Do you sleep up there?")
	swift.Retry(t, http.MethodPut, "/api/users/"+swift.ID+"/blocks/"+heron.ID, nil).Want(t, http.StatusNoContent)
	testenv.Eventually(t, "the chirp service to know of the block", func() bool {
		return heron.Do(http.MethodGet, far.Path(), nil).Status == http.StatusNotFound
	})
	line.restore()
	b.see(css(".placeholder").saying("block"))
	b.click(css(".notice.refused a"))
	b.click(css(".entry.refused").saying("block").find(".edit"))
	b.await("%s[0].value === 'Do you sleep up there?'", css("dialog").saying("Reply to @"+swift.ID).find("textarea"))
}
