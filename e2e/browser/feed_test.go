package browser

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// postNumbered posts chirps first to last, and returns their messages newest first.
func postNumbered(t *testing.T, author apitest.User, first, last int) []string {
	var messages []string
	for n := first; n <= last; n++ {
		message := fmt.Sprintf("Song %03d", n)
		author.Post(t, message)
		messages = slices.Insert(messages, 0, message)
	}
	return messages
}

func (b *tab) seeMessages(want []string) {
	b.t.Helper()
	b.await(`%s.map(e => e.textContent).join() === %s`, css(".chirp .message"), quote(strings.Join(want, ",")))
}

func (b *tab) topOf(e elements) float64 {
	b.t.Helper()
	return eval[float64](b, string(e)+"[0].getBoundingClientRect().top")
}

func TestThirtyChirpsWhileAwayAreAllShownOnce(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heron := newAccount(t, "lark"), newAccount(t, "heron")
	heron.Follow(t, lark.ID)
	liked, deleted := lark.Post(t, "Will be liked"), lark.Post(t, "Will be deleted")
	line := newLine(t)
	b := signedIn(t, line.URL, heron)
	b.see(chirp("Will be deleted"))

	line.sever()
	b.see(notice.saying("can’t be reached"))
	missed := postNumbered(t, lark, 1, 30)
	lark.Like(t, liked)
	lark.Delete(t, deleted)
	lark.Follow(t, heron.ID)
	line.restore()

	b.seeMessages(append(missed, "Will be liked"))
	b.seeLikes("Will be liked", 1, false)
	b.see(unreadBadge.saying("1"))
	b.gone(notice)

	// The same again, with the page closed in place of the line.
	b.open("/icon.svg")
	missed = append(postNumbered(t, lark, 31, 60), missed...)
	b.open("/")
	b.seeMessages(append(missed, "Will be liked"))
}

func TestTheFeedScrollsOnAndNewChirpsWaitBehindThePill(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heron := newAccount(t, "lark"), newAccount(t, "heron")
	heron.Follow(t, lark.ID)
	older := postNumbered(t, lark, 1, 50)
	testenv.Eventually(t, "a full feed", func() bool { return len(heron.Feed(t)) == len(older) })
	b := signedIn(t, system.URL, heron)
	b.seeMessages(older[:20])
	b.scrollToEnd()
	b.seeMessages(older)

	b.scrollTo(3000)
	reading := chirp("Song 022")
	place := b.topOf(reading)
	newer := postNumbered(t, lark, 51, 53)
	b.see(css(".pill").saying("3 new chirps"))
	b.seeMessages(older)
	if now := b.topOf(reading); now != place {
		t.Errorf("the pill moved what was being read from %v to %v", place, now)
	}

	b.click(reading.find(".when"))
	b.see(heading("No replies yet"))
	b.back()
	b.see(css(".pill").saying("3 new chirps"))
	if now := b.topOf(reading); now != place {
		t.Errorf("going back put what was being read at %v, not %v", now, place)
	}

	b.click(css(".pill"))
	b.seeMessages(append(newer, older...))
	b.gone(css(".pill"))
}

func TestLikeLeaveAndReturnCountsOnce(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark, heron := newAccount(t, "lark"), newAccount(t, "heron")
	heron.Follow(t, lark.ID)
	lark.Like(t, lark.Post(t, "Count me once"))
	line := newLine(t)
	b := signedIn(t, line.URL, heron)
	b.seeLikes("Count me once", 1, false)

	// With its answer lost, the like is in the outbox and in the server's count at once.
	line.through(loseAnswers)
	b.toggleLike("Count me once")
	b.see(outboxBadge)
	leaveAndReturn := func() {
		t.Helper()
		b.click(chirp("Count me once").find(".when"))
		b.click(navLink("Likes"))
		b.count(css(".likers .person"), 2)
		b.seeLikes("Count me once", 2, true)
		b.click(navLink("Home"))
		b.awaitFeed()
		b.seeLikes("Count me once", 2, true)
		b.reload()
		b.awaitFeed()
		b.seeLikes("Count me once", 2, true)
	}
	leaveAndReturn()

	line.through(nil)
	b.awaitSent()
	leaveAndReturn()
}

func TestOnesOwnActionsShowBeforeTheServerHasThem(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	lark.Post(t, "Already there")
	line := newLine(t)
	b := signedIn(t, line.URL, lark)
	release := make(chan struct{})
	line.through(func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		if r.Method != http.MethodGet {
			select {
			case <-release:
			case <-t.Context().Done():
			}
		}
		gateway.ServeHTTP(w, r)
	})

	b.toggleLike("Already there")
	b.post("Not there yet")
	b.seeLikes("Already there", 1, true)
	b.see(unsent("Not there yet").saying("Sending"))

	close(release)
	b.awaitSent()
	b.seeMessages([]string{"Not there yet", "Already there"})
	b.seeLikes("Already there", 1, true)
}
