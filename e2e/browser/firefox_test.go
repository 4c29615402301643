package browser

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var (
	firefoxProgram = flag.String("firefox", "", "use this Firefox `program` in place of Chromium")
	firefox        *bidi // nil without that flag
)

// A window is the [driver] of a tab in Firefox. Each has its own, so that none is ever out of view.
type window struct {
	t           *testing.T
	id, profile string
}

// newBrowser opens a window with cookies and storage of its own.
func (s *bidi) newBrowser(t *testing.T) *window {
	t.Helper()
	var made struct{ UserContext string }
	(&window{t: t}).send("browser.createUserContext", object{}, &made)
	return s.newWindow(t, made.UserContext)
}

func (s *bidi) newWindow(t *testing.T, profile string) *window {
	t.Helper()
	w := &window{t: t, profile: profile}
	var made struct{ Context string }
	w.send("browsingContext.create", object{"type": "window", "userContext": profile}, &made)
	w.id = made.Context
	s.tests.Store(w.id, t)
	t.Cleanup(func() {
		s.tests.Delete(w.id)
		w.send("browsingContext.close", object{"context": w.id}, nil)
	})
	w.send("browsingContext.setViewport", object{"context": w.id, "viewport": object{"width": 1280, "height": 800}}, nil)
	return w
}

func (w *window) send(method string, params object, result any) {
	w.t.Helper()
	if err := firefox.send(method, params, result); err != nil {
		w.t.Fatal(err)
	}
}

func (w *window) navigate(url string) {
	w.send("browsingContext.navigate", object{"context": w.id, "url": url, "wait": "complete"}, nil)
}

func (w *window) reload() {
	w.send("browsingContext.reload", object{"context": w.id, "wait": "complete"}, nil)
}

func (w *window) perform(device string, actions ...object) {
	w.send("input.performActions", object{"context": w.id, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (w *window) clickAt(x, y float64) {
	w.perform("pointer", object{"type": "pointerMove", "x": x, "y": y}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// keys are WebDriver's codes for those that type no character.
var keys = map[string]string{
	kb.Backspace: "\ue003", kb.Tab: "\ue004", kb.Enter: "\ue006", "\n": "\ue006", kb.Escape: "\ue00c", kb.Home: "\ue011", kb.ArrowLeft: "\ue012",
}

const controlKey = "\ue009"

func (w *window) insert(text string) { w.press(text, nil) }

func (w *window) press(text string, modifiers []chromedp.Modifier) {
	actions := []object{}
	for _, character := range text {
		key := cmp.Or(keys[string(character)], string(character))
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	if slices.Contains(modifiers, chromedp.ModifierCtrl) {
		actions = slices.Concat([]object{{"type": "keyDown", "value": controlKey}}, actions, []object{{"type": "keyUp", "value": controlKey}})
	}
	w.perform("key", actions...)
}

func (w *window) evaluate(script string, result any) error {
	var response struct {
		Result           remoteValue
		ExceptionDetails struct{ Text string }
	}
	err := firefox.send("script.evaluate", object{"expression": script, "target": object{"context": w.id}, "awaitPromise": true}, &response)
	if thrown := response.ExceptionDetails.Text; thrown != "" {
		return errors.New(thrown)
	}
	if _, ignored := result.(*chromedp.Void); ignored || err != nil {
		return err
	}
	return json.Unmarshal(response.Result.json(), result)
}

// A remoteValue is a script's result. The tests need only primitives, and arrays of them.
type remoteValue struct {
	Type  string
	Value json.RawMessage
}

func (v remoteValue) json() json.RawMessage {
	var items []remoteValue
	if v.Type != "array" || json.Unmarshal(v.Value, &items) != nil {
		return v.Value
	}
	plain := make([]json.RawMessage, len(items))
	for i, item := range items {
		plain[i] = item.json()
	}
	encoded, _ := json.Marshal(plain) // Each item is JSON already.
	return encoded
}
