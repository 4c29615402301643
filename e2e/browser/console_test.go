package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/systemtest"
)

func TestTheConsole(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	axeCore(t)
	system := systemtest.Start(t, "--no-seed")
	keepWatching(t, system)
	first := newBrowser(t, "")
	call(first, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{ // One step looks for moving dots.
		Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "no-preference"}},
	})
	first.open(consoleLink(t, system.Process))

	for _, step := range []struct {
		name string
		run  func(lab)
	}{
		{"the link signs in and leaves no trace", lab.signsIn},
		{"killing like harms only liking", lab.killsLike},
		{"a paused consumer's lag grows and drains", lab.pauses},
		{"a failure spreads under mode sync and stops under async", lab.spreads},
		{"the headline tells of slowness, its spread and a paused consumer", lab.slows},
		{"history has the trace and each past state", lab.remembers},
		{"history finds by user, reaches the first event and outlasts a reload", lab.searches},
		{"a user is found, suspended, given a reset link and erased", lab.administers},
		{"a fault is set and reset", lab.injects},
		{"cards grow with large text", lab.enlarges},
		{"it outlives the gateway and a frozen instance", lab.outlives},
		{"a consumer that starts again after a restore says why", lab.restores},
		{"an outside service appears, and its failing event is skipped", lab.skips},
		{"serve console has all but the process buttons", lab.servesAlone},
	} {
		if !t.Run(step.name, func(t *testing.T) { step.run(lab{&tab{t: t, ctx: first.ctx}, system}) }) {
			return // Each step begins where the last one ended.
		}
	}
}

func (l lab) signsIn() {
	l.says("Each service answers from its own data")
	if shown := eval[string](l.tab, `[location.href, ...navigation.entries().map(e => e.url), document.cookie].join()`); strings.Contains(shown, "token") {
		l.t.Errorf("the token is still in %s", shown)
	}
	l.reload()
	l.see(box("gateway", "up"))
}

func (l lab) killsLike() {
	l.failing()
	eval[chromedp.Void](l.tab, "performance.setResourceTimingBufferSize(1e4)")
	l.click(css("[role=switch]"))
	l.see(css(".dot.event"))
	l.keepStill("light")
	l.gone(css(".dot"))

	l.click(control("Kill like"))
	l.see(box("like", "down"))
	l.see(css(`[data-stream="like>chirp"].cut`))
	l.says("like is down, and the failure stops there")
	l.failing("Like", "List likers")
	l.see(box("chirp", "up").saying("fine without like"))
	if state := l.system.Instance(l.t, "like", 1).State; state != "down" {
		l.t.Errorf("ps says that like is %s", state)
	}
	l.check("overview")

	// Click again, as one who is impatient, at the moment that Start turns into Kill.
	eval[chromedp.Void](l.tab, `{
		const button = document.querySelector("[aria-label='Start like']");
		new MutationObserver((_, self) => (self.disconnect(), button.click())).observe(button, {attributeFilter: ["aria-label"]});
	}`)
	l.click(control("Start like"))
	l.see(box("like", "up"))
	l.see(control("Kill like"))
	l.clickAgain(control("Kill like"))
	l.gone(css(".stream.cut"))
	l.failing()
	if kills := eval[int](l.tab, `performance.getEntriesByType("resource").filter(r => r.name.endsWith("/kill/like")).length`); kills != 1 {
		l.t.Errorf("like was killed %d times", kills)
	}
}

func (l lab) spreads() {
	l.click(css(".segments button").saying("Calls"))
	l.count(css("[data-call]"), 4)
	l.click(control("Kill friend"))
	l.see(heading("friend is down, and the failure has spread to activity and like"))
	l.see(box("like", "failing").saying("needs friend"))
	l.see(box("activity", "failing").saying("needs friend"))
	l.see(css(`[data-call="like>friend"].failing`))
	l.failing("Read the feed", "Read a profile's header", "Like", "Follow", "Sign in")

	l.click(css(".segments button").saying("Streams"))
	l.see(heading("friend is down, and the failure stops there"))
	l.gone(css("[data-call]"))
	l.failing("Read a profile's header", "Follow", "Sign in")
	l.click(control("Start friend"))
	l.see(box("friend", "up"))
}

// slows makes services late, which no status code tells of.
func (l lab) slows() {
	set := func(key, value string) { l.system.MustRun(l.t, "set", key, value) }
	set("slow", "5s")
	l.see(css(".headline.bad").saying("Nothing works"))
	l.see(css(".score").saying("0 of 11"))
	l.see(box("like", "failing").saying("too slow"))

	set("slow", "off")
	set("friend.slow", "5s")
	set("mode", "sync")
	l.system.MustRun(l.t, "consumers", "pause", "like/likers")
	l.see(heading("friend is too slow, and the failure has spread to activity and like"))
	l.see(css(".headline.bad").saying("like/likers is paused"))
	l.see(box("like", "failing").saying("needs friend"))

	set("mode", "async")
	l.see(heading("friend is too slow, and the failure stops there"))
	set("slow", "off")
	l.system.MustRun(l.t, "consumers", "resume", "like/likers")
}

func (l lab) enlarges() {
	textSize := func(pixels int64) {
		call(l.tab, page.SetFontSizes, page.SetFontSizesParams{FontSizes: &page.FontSizes{Standard: pixels}})
	}
	defer textSize(16)
	l.click(navLink("Overview"))
	l.see(box("like", "up"))
	for _, pixels := range []int64{24, 32} { // The larger turns the diagram, as a phone does.
		textSize(pixels)
		l.await(`getComputedStyle(document.documentElement).fontSize === "%dpx"`, pixels)
		l.await(`%s.every(e => e.scrollHeight <= e.clientHeight + 1 && e.scrollWidth <= e.clientWidth + 1)`,
			css(".part, .card h2, .card-state, .part-buttons, .lane-name"))
	}
	if *screenshots != "" {
		l.audit("console-large-text", axeCore(l.t))
	}
}

func (l lab) injects() {
	l.click(navLink("Faults"))
	value := css("[data-setting=slow] input")
	l.fill(value, "a while")
	l.press(kb.Enter)
	l.see(css(".toast").saying("a while"))
	l.fill(value, "5ms")
	l.press(kb.Enter)
	l.see(css("[data-setting=slow] .chips").saying("5ms"))
	l.check("faults")
	l.system.MustRun(l.t, "set", "like.slow", "7ms")
	l.see(control("Reset like.slow"))
	l.click(control("Reset slow"))
	l.await(`%s.map(e => e.textContent).join() === "like7ms×"`, css(".chips li").having("button"))
	l.click(control("Reset like.slow"))
	l.gone(css(".chips button"))
}

func (l lab) outlives() {
	l.click(control("Instances of activity"))
	l.click(control("Freeze activity/1"))
	l.see(control("Thaw activity/1"))
	l.check("instances")
	l.press(kb.Escape)
	l.see(pile("chirp>activity")) // from the producer's head, and the offsets that activity last had

	l.click(control("Kill gateway"))
	l.see(heading("The gateway is down"))
	l.reload()
	l.see(box("activity", "frozen"))
	l.see(box("chirp", "up"))
	l.see(pile("chirp>activity"))
	l.click(control("Thaw activity"))
	l.gone(css("[data-pile]")) // Only activity's own metrics can have told of this.
	l.click(control("Start gateway"))
	l.failing()
}

func (l lab) servesAlone() {
	process := systemtest.Spawn(l.t, l.system.Command("serve", "console", "--addr", "127.0.0.1:0", "--gateway", l.system.URL))
	url, token, _ := strings.Cut(consoleLink(l.t, process), "#token=")
	l.open(url)
	l.fill(css("#token"), l.system.Token(l.t, "streams"))
	l.press(kb.Enter)
	l.see(css("[role=alert]").saying("scope operator"))
	l.check("sign-in")
	l.fill(css("#token"), " "+token+" ")
	l.press(kb.Enter)

	l.see(box("like", "up"))
	l.see(css(".unsupervised"))
	l.gone(control("Kill like"))
	l.system.MustRun(l.t, "kill", "like")
	l.see(box("like", "down"))
	l.failing("Like", "List likers")

	// It also outlives a restart of all the rest, whose banner names the settings that were left on.
	l.system.MustRun(l.t, "set", "search.slow", "1ms")
	l.system.Restart(l.t)
	if _, err := l.system.AwaitLog(`Still set +search.slow 1ms`); err != nil {
		l.t.Error(err)
	}
	l.see(box("like", "up"))
	_ = process.Stop()
	l.see(css("[role=alert]").saying("doesn’t respond"))
}
