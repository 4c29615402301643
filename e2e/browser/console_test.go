package browser

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A lab is the console of a system of its own, since the probes and the switches would disturb other tests.
type lab struct {
	*tab
	system *systemtest.System
	axe    string
}

func TestTheConsole(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	axe, err := os.ReadFile("../../web/node_modules/axe-core/axe.min.js")
	if err != nil {
		t.Skip(`the console's test needs axe-core: run "npm ci" in web`)
	}
	system := systemtest.Start(t, "--no-seed")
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
		{"history has the trace and each past state", lab.remembers},
		{"a fault is set and reset", lab.injects},
		{"it outlives the gateway and a frozen instance", lab.outlives},
		{"a consumer that starts again after a restore says why", lab.restores},
		{"an outside service appears, and its failing event is skipped", lab.skips},
		{"serve console has all but the process buttons", lab.servesAlone},
	} {
		if !t.Run(step.name, func(t *testing.T) { step.run(lab{&tab{t: t, ctx: first.ctx}, system, string(axe)}) }) {
			return // Each step begins where the last one ended.
		}
	}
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
func control(label string) elements    { return css(fmt.Sprintf("button[aria-label=%q]", label)) }
func pile(stream string) elements      { return css(fmt.Sprintf("[data-pile=%q]", stream)) }

// failing waits until exactly these probes fail, in the order of the list. On a busy machine the hash of
// a password can outlast a probe's patience, which is passed over.
func (l lab) failing(names ...string) {
	l.t.Helper()
	failed := css(".probe.fails") + `.filter(e => !/^Sign in.*no response in/.test(e.textContent))`
	l.await(`%s.length > 0 && %s.map(e => e.textContent).join() === %s`, css(".probe"), failed.find(".what"), quote(strings.Join(names, ",")))
}

// check runs axe-core on the view as it stands: light on a phone, and dark on a desktop.
func (l lab) check(view string) {
	l.t.Helper()
	if *screenshots != "" {
		l.audit("console-"+view, l.axe)
	} else if !eval[bool](l.tab, `"axe" in window`) {
		eval[chromedp.Void](l.tab, l.axe)
	}
	for i, theme := range []string{"light", "dark"} {
		l.resize(sizes[i])
		l.keepStill(theme)
		for _, violation := range eval[[]string](l.tab, violations) {
			l.t.Errorf("%s on a %s: %s", view, sizes[i].name, violation)
		}
		l.await("document.documentElement.scrollWidth <= innerWidth")
	}
}

// keepStill asks for reduced motion. Moving dots cost a browser without a GPU more than all the rest.
func (l lab) keepStill(theme string) {
	call(l.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-reduced-motion", Value: "reduce"}, {Name: "prefers-color-scheme", Value: theme},
	}})
}

func (l lab) signsIn() {
	l.see(heading("Each service answers from its own data"))
	if shown := eval[string](l.tab, `[location.href, ...navigation.entries().map(e => e.url), document.cookie].join()`); strings.Contains(shown, "token") {
		l.t.Errorf("the token is still in %s", shown)
	}
	l.reload()
	l.see(box("gateway", "up"))
}

func (l lab) killsLike() {
	l.failing()
	l.click(css("[role=switch]"))
	l.see(css(".dot.event"))
	l.keepStill("light")
	l.gone(css(".dot"))

	l.click(control("Kill like"))
	l.see(box("like", "down"))
	l.see(css(`[data-stream="like>chirp"].cut`))
	l.see(heading("like is down, and the failure stops there"))
	l.failing("Like", "List likers")
	l.see(box("chirp", "up").saying("fine without like"))
	if state := l.system.Instance(l.t, "like", 1).State; state != "down" {
		l.t.Errorf("ps says that like is %s", state)
	}
	l.check("overview")

	l.click(control("Start like"))
	l.see(box("like", "up"))
	l.gone(css(".stream.cut"))
	l.failing()
}

func (l lab) pauses() {
	const name = "chirp/like-counts"
	row := css(fmt.Sprintf("[data-consumer=%q]", name))
	lag := fmt.Sprintf(`Number(%s[0].textContent.replace(/\D/g, ""))`, row.find(".lag strong"))

	l.click(navLink("Consumers"))
	l.click(control("Pause " + name))
	l.see(row.find(".is-paused"))
	l.await("%s > 0", lag)
	l.await("%s >= %d", lag, eval[int](l.tab, lag)+10)
	l.check("consumers")
	l.click(navLink("Overview"))
	l.see(pile("like>chirp"))

	l.click(css("[role=switch][aria-checked=true]"))
	l.click(navLink("Consumers"))
	l.click(control("Resume " + name))
	l.await("%s === 0", lag)
	l.click(control("Rebuild " + name))
	l.see(row.saying("· generation 1"))
	l.click(css("button").saying("Verify"))
	l.see(css(".verdict:not(.bad)"))
	l.click(navLink("Overview"))
	l.gone(pile("like>chirp"))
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

func (l lab) remembers() {
	const markup = `<img src=x onerror="throw 1"> & <b>bold</b>`
	user := apitest.New(l.system.URL).SignUp(l.t, "auk")
	l.system.MustRun(l.t, "consumers", "pause", "activity/people")
	user.Retry(l.t, "PATCH", "/api/users/auk", apitest.JSON{"name": "Test Auk", "bio": markup}).Want(l.t, 200)

	l.click(navLink("History"))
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

	l.fill(css(".find input"), "  @AUK ")
	l.press(kb.Enter)
	l.see(css(".entity .state").saying("bold"))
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
	l.click(control("Reset slow"))
	l.gone(css(".chips button"))
}

func (l lab) outlives() {
	l.click(navLink("Overview"))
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

func (l lab) skips() {
	m, err := member.New(member.Config{Name: "picky", Gateways: []string{l.system.URL}, SecretFile: filepath.Join(l.system.Data, "secret")})
	listener, noPort := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(err, noPort); err != nil {
		l.t.Fatal(err)
	}
	reader := eventstore.NewConsumer(memory.New(), "reader", m.Stream(friendapi.Log))
	eventstore.On(reader, func(context.Context, *eventstore.Batch, friendapi.ProfileChanged) error {
		return errors.New("<b>no</b>")
	})
	var running sync.WaitGroup
	l.t.Cleanup(running.Wait)
	running.Go(func() {
		_ = m.Run(l.t.Context(), listener, func(context.Context) (*member.Service, error) {
			return &member.Service{Consumers: []*eventstore.Consumer{reader}}, nil
		})
	})

	l.see(box("picky", "up"))
	l.see(pile("friend>picky"))
	l.see(heading("picky/reader is failing"))
	l.gone(control("Kill picky"))
	l.click(navLink("Consumers"))
	l.click(control("Skip for picky/reader"))
	l.see(css("dialog").saying("ProfileChanged at offset"))
	l.confirm()
	l.see(css(`[data-consumer="picky/reader"]`).having(".is-running").saying("Skipped at").saying("<b>no</b>"))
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
