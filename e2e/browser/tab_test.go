package browser

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience is how long any one thing may take, on a busy machine under the race detector.
const patience = 45 * time.Second

// A tab is driven as a person would, with the pointer and the keyboard. Each step waits until it can
// be done. An uncaught exception, a logged error or a breach of the security policy fails the test.
type tab struct {
	t       *testing.T
	ctx     context.Context // in Chromium
	firefox *window         // or else, under -firefox
	base    string
}

// newBrowser opens a tab with cookies and storage of its own, aimed at base.
func newBrowser(t *testing.T, base string) *tab {
	t.Helper()
	if firefox != nil {
		return &tab{t: t, firefox: firefox.newBrowser(t), base: base}
	}
	return openTab(t, chromium, base, chromedp.WithNewBrowserContext())
}

// newTab opens another tab of the same browser.
func (b *tab) newTab() *tab {
	b.t.Helper()
	if b.firefox != nil {
		return &tab{t: b.t, firefox: firefox.newWindow(b.t, b.firefox.profile), base: b.base}
	}
	return openTab(b.t, b.ctx, b.base)
}

func openTab(t *testing.T, parent context.Context, base string, options ...chromedp.ContextOption) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(parent, options...)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	var watching sync.WaitGroup
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Source == "security" || m.Type == chromedp.ConsoleError && m.Source != "network" {
				t.Errorf("the page's console: %s", m)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		watching.Wait()
	})
	b := &tab{t: t, ctx: ctx, base: base}
	b.do(chromedp.EmulateViewport(1280, 800))
	call(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	result(b, chromedp.Steps(steps...))
}

func result[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := try(b, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func try[T any](b *tab, action chromedp.Action[T]) (T, error) {
	if b.firefox != nil {
		b.t.Skip("the rest of this test needs Chromium's own protocol")
	}
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) {
	b.t.Helper()
	result(b, func(ctx context.Context, target *chromedp.Target) (R, error) {
		return cdp.Call(ctx, target, command, params)
	})
}

func eval[T any](b *tab, script string) T {
	b.t.Helper()
	value, err := tryEval[T](b, script)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func tryEval[T any](b *tab, script string) (value T, err error) {
	if b.firefox == nil {
		return try(b, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	}
	err = b.firefox.evaluate(script, &value)
	return value, err
}

// await waits until a JavaScript expression is true. It outlasts a page load, unlike chromedp.Poll.
func (b *tab) await(format string, args ...any) {
	b.t.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		met, err := tryEval[bool](b, "Promise.resolve("+condition+").then(Boolean)")
		if met {
			return
		}
		if time.Now().After(deadline) {
			shown := eval[string](b, `location.href + ": " + document.body.innerText`)
			b.t.Fatalf("never true: %s\nlast error: %v\n%.2000s", condition, err, strings.Join(strings.Fields(shown), " "))
		}
	}
}

func (b *tab) see(e elements) {
	b.t.Helper()
	b.await("%s.length > 0", e.visible())
}

func (b *tab) count(e elements, want int) {
	b.t.Helper()
	b.await("%s.length === %d", e.visible(), want)
}

func (b *tab) gone(e elements) {
	b.t.Helper()
	b.count(e, 0)
}

func (b *tab) open(path string) {
	b.t.Helper()
	b.driver().navigate(b.base + path)
}

func (b *tab) reload() {
	b.t.Helper()
	b.driver().reload()
}

// click clicks the middle of the first element, once nothing covers it. If the page moves under the
// pointer, the stray click is swallowed and it aims again.
func (b *tab) click(e elements) {
	b.t.Helper()
	for range 10 {
		b.await(`((element) => {
			const middle = () => {
				const box = element.getClientRects()[0];
				return [box.x + box.width / 2, box.y + box.height / 2];
			};
			const reachable = () => element.contains(document.elementFromPoint(...middle()));
			if (!reachable()) element.scrollIntoView({block: "center"});
			return reachable() && (window.aim = {element, at: middle()});
		})(%s[0])`, e.visible())
		at := eval[[2]float64](b, `
			window.guard = (event) => {
				// A click on a label is followed by one on its field.
				if (!window.aim || aim.element.contains(event.target)) return delete window.aim;
				event.preventDefault();
				event.stopPropagation();
			};
			addEventListener("click", guard, true);
			aim.at`)
		b.driver().clickAt(at[0], at[1])
		// An error means that the click has led to another document.
		if missed, _ := tryEval[bool](b, `removeEventListener("click", guard, true); "aim" in window`); !missed {
			return
		}
	}
	b.t.Fatalf("every click missed %s", e)
}

// fill replaces what a field holds.
func (b *tab) fill(e elements, text string) {
	b.t.Helper()
	b.see(e)
	eval[chromedp.Void](b, fmt.Sprintf("{ const [field] = %s; field.focus(); field.select() }", e.visible()))
	b.press(kb.Backspace)
	b.driver().insert(text)
}

func (b *tab) press(key string, modifiers ...chromedp.Modifier) {
	b.t.Helper()
	b.driver().press(key, modifiers)
}

func (b *tab) back() {
	b.t.Helper()
	eval[chromedp.Void](b, "history.back()")
}

func (b *tab) at(path string) {
	b.t.Helper()
	b.await("location.pathname === %s", quote(path))
}
