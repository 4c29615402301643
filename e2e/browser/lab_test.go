package browser

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
)

// A lab is the console of a system of its own, since the probes and the switches would disturb other tests.
type lab struct {
	*tab
	system *systemtest.System
}

func consoleLink(t *testing.T, p *systemtest.Process) string {
	t.Helper()
	match, err := p.AwaitLog(`(http://\S+/#token=\S+)\s`)
	if err != nil {
		t.Fatal(err)
	}
	return match[1]
}

func box(name, health string) elements { return css(fmt.Sprintf("[data-part=%s].is-%s", name, health)) }
func pile(stream string) elements      { return css(fmt.Sprintf("[data-pile=%q]", stream)) }

// control is a button that is ready to be pressed.
func control(label string) elements {
	return css(fmt.Sprintf("button[aria-label=%q]:not([aria-disabled=true])", label))
}

// keepWatching is a second page, out of view. On a busy machine, axe-core or a reload can keep the real one
// from asking for so long that the console goes idle, and forgets the offsets of a frozen consumer.
func keepWatching(t *testing.T, system *systemtest.System) {
	t.Helper()
	url, token, _ := strings.Cut(consoleLink(t, system.Process), "/#token=")
	page := apitest.New(url).With("Authorization", "Bearer "+token)
	var watching sync.WaitGroup
	t.Cleanup(watching.Wait)
	watching.Go(func() {
		for retry.Pause(t.Context(), time.Second) {
			page.Do(http.MethodGet, fmt.Sprint("/api/console/state?hidden&after=", time.Now().UnixMilli()), nil)
		}
	})
}

// lateSignIn is the probe that a busy machine can fail, when the hash of a password outlasts its patience.
const lateSignIn = `/^Sign in.*no response in/`

// says waits for a headline, or for the one that a late sign-in truthfully puts in its place.
func (l lab) says(title string) {
	l.t.Helper()
	l.await(`%s.length > 0 || %s.length > 0 && %s.some(e => %s.test(e.textContent))`,
		heading(title), heading("friend is too slow"), css(".probe.fails"), lateSignIn)
}

// failing waits until exactly these probes fail, in the order of the list. A late sign-in is passed over.
func (l lab) failing(names ...string) {
	l.t.Helper()
	failed := css(".probe.fails") + `.filter(e => !` + lateSignIn + `.test(e.textContent))`
	l.await(`%s.length > 0 && %s.map(e => e.textContent).join() === %s`, css(".probe"), failed.find(".what"), quote(strings.Join(names, ",")))
}

func (l lab) check(view string) {
	l.t.Helper()
	l.inspect("console-" + view)
}

// clickAgain is the second click of a double click.
func (l lab) clickAgain(e elements) {
	l.t.Helper()
	at := eval[[2]float64](l.tab, fmt.Sprintf("(box => [box.x + box.width / 2, box.y + box.height / 2])(%s[0].getBoundingClientRect())", e))
	l.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
}
