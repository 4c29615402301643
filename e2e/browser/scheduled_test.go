package browser

import (
	"fmt"
	"net/http"
	"testing"
	"time"
	_ "time/tzdata" // for a machine that has no time zones

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

type scheduledChirp struct {
	UUID, Message string
	At            time.Time
}

func scheduledRow(text string) elements { return css(".scheduled").saying(text) }

// setClock stands in for the browser's own date picker, whose keys differ from one locale to the next.
func (b *tab) setClock(day time.Time, clock string) {
	b.t.Helper()
	b.see(field("at"))
	eval[chromedp.Void](b, fmt.Sprintf(`{ const [field] = %s; field.value = %s; field.dispatchEvent(new Event("input")) }`,
		field("at"), quote(day.Format(time.DateOnly)+"T"+clock)))
}

// clockChanges returns when New York's clocks next go forward, and back.
func clockChanges(t *testing.T) (forward, back time.Time) {
	t.Helper()
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	_, forward = time.Now().In(zone).ZoneBounds()
	_, back = forward.ZoneBounds()
	if back.IsDST() {
		return back, forward
	}
	return forward, back
}

func TestChirpsAreScheduledChangedAndCancelledInTheUsersTimeZone(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	line := newLine(t)
	b := signedIn(t, line.URL, lark)
	call(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "America/New_York"})
	forward, back := clockChanges(t)
	save := css("dialog [type=submit]")
	serverHas := func(message string, at time.Time) scheduledChirp {
		t.Helper()
		b.awaitSent()
		got := apitest.Get[[]scheduledChirp](t, lark.Client, "/api/scheduled/"+lark.ID)
		if len(got) != 1 || got[0].Message != message || !got[0].At.Equal(at) {
			t.Fatalf("the server has %v, want %q at %v", got, message, at)
		}
		return got[0]
	}

	b.fill(composer, "An extra hour in bed")
	b.click(css(".composer .schedule"))
	b.setClock(forward, "02:30")
	b.click(save)
	b.see(css("dialog .error").saying("doesn’t exist"))
	b.setClock(back, "01:30")
	b.click(save)
	b.see(css("dialog .error").saying("comes twice"))
	b.click(css("dialog label").saying("After"))
	b.inspect("schedule")
	b.click(save)
	b.see(scheduledRow("extra hour").saying("1:30").saying("EST"))
	serverHas("An extra hour in bed", back.Add(30*time.Minute))

	line.through(refuseWrites)
	b.click(scheduledRow("extra hour").find(".edit"))
	b.fill(field("message"), "An hour less in bed")
	b.setClock(forward, "03:00")
	b.click(save)
	b.reload()
	b.see(scheduledRow("hour less").saying("Not saved yet"))
	b.inspect("scheduled")
	line.through(nil)
	serverHas("An hour less in bed", forward)

	b.click(scheduledRow("hour less").find(".cancel"))
	b.confirm()
	b.see(heading("Nothing is scheduled"))
	b.awaitSent()
	b.reload()
	b.see(heading("Nothing is scheduled"))
	b.click(navLink("Home"))
	b.seeDraft("")

	// A scheduled chirp is text alone, so it must not use up a draft that has a picture.
	b.handOver("paste", landscape(60, 40, 200))
	b.fill(composer, "With a picture")
	b.seePictures(css(".composer .attachment img"), 1)
	b.click(navLink("Scheduled"))
	b.click(css("main .schedule"))
	b.fill(field("message"), "Without one")
	b.click(save)
	b.see(scheduledRow("Without one"))
	b.click(navLink("Home"))
	b.seeDraft("With a picture")
}

func TestACancelThatLosesToTheTimerSaysSo(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	path := "/api/scheduled/" + lark.ID + "/0b7c1f0e-5a3d-4c59-9d0e-2f6a8b1c7e44"
	schedule := func(at time.Time) {
		lark.Retry(t, http.MethodPut, path, apitest.JSON{"message": "Second thoughts", "at": at}).Want(t, http.StatusOK)
	}
	schedule(time.Now().Add(time.Hour))
	line := newLine(t)
	b := signedIn(t, line.URL, lark)
	b.click(navLink("Scheduled"))
	line.through(refuseWrites)
	b.click(scheduledRow("Second thoughts").find(".cancel"))
	b.confirm()
	b.see(scheduledRow("Second thoughts").saying("Not cancelled yet"))

	schedule(time.Now())
	testenv.Eventually(t, "the chirp to be posted", func() bool { return len(lark.Feed(t)) == 1 })
	line.through(nil)
	b.see(css(".entry.refused").saying("Not cancelled").saying("had already been posted"))
	b.gone(scheduledRow("Second thoughts"))
	b.inspect("cancelled-too-late")
	b.click(css(".entry .discard"))
	b.click(navLink("Home"))
	b.see(chirp("Second thoughts"))
}
