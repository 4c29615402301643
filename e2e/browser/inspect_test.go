package browser

import (
	"os"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// axeCore returns the script of axe-core, or skips the test.
func axeCore(t *testing.T) string {
	t.Helper()
	axe, err := os.ReadFile("../../web/node_modules/axe-core/axe.min.js")
	if err != nil {
		t.Skip(`this test needs axe-core: run "npm ci" in web`)
	}
	return string(axe)
}

// inspect runs axe-core on the view as it stands: light on a phone, and dark on a desktop.
func (b *tab) inspect(view string) {
	b.t.Helper()
	if *screenshots != "" {
		b.audit(view, axeCore(b.t))
	} else if !eval[bool](b, `"axe" in window`) {
		eval[chromedp.Void](b, axeCore(b.t))
	}
	for i, theme := range []string{"light", "dark"} {
		b.resize(sizes[i])
		b.keepStill(theme)
		for _, violation := range eval[[]string](b, violations) {
			b.t.Errorf("%s on a %s: %s", view, sizes[i].name, violation)
		}
		b.await("document.documentElement.scrollWidth <= innerWidth")
	}
}

// keepStill asks for reduced motion. Moving dots cost a browser without a GPU more than all the rest.
func (b *tab) keepStill(theme string) {
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-reduced-motion", Value: "reduce"}, {Name: "prefers-color-scheme", Value: theme},
	}})
}
