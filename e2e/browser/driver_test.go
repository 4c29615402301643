package browser

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// A driver is what a tab does in the same way in each browser.
type driver interface {
	navigate(url string)
	reload()
	clickAt(x, y float64)
	insert(text string)
	press(key string, modifiers []chromedp.Modifier)
}

func (b *tab) driver() driver {
	if b.firefox != nil {
		return b.firefox
	}
	return devTools{b}
}

// devTools drives Chromium.
type devTools struct{ tab *tab }

func (d devTools) navigate(url string)  { d.tab.do(chromedp.Navigate(url)) }
func (d devTools) reload()              { d.tab.do(chromedp.Reload()) }
func (d devTools) clickAt(x, y float64) { d.tab.do(chromedp.MouseClickXY(x, y)) }

func (d devTools) insert(text string) {
	call(d.tab, input.InsertText, input.InsertTextParams{Text: text})
}

func (d devTools) press(key string, modifiers []chromedp.Modifier) {
	d.tab.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(modifiers...)))
}
