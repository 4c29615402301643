package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/kit/text"
)

type textCases struct {
	Length []struct {
		Why, Unit string
		Times     int
	}
	Entities []struct {
		Message                  string
		Hashtags, Mentions, URLs []string
	}
	Messages []struct{ Typed string }
}

func readCases(t *testing.T) textCases {
	t.Helper()
	file, err := os.ReadFile("../../kit/text/testdata/cases.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases textCases
	if err := json.Unmarshal(file, &cases); err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestTheComposerCountsAsTheServerDoes(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	b := signedIn(t, system.URL, lark)
	cases := readCases(t)
	messages := []string{"\u0085a\u00a0", "\ufeffa"} // where JavaScript's idea of white space isn't Go's
	for _, c := range cases.Length {
		messages = append(messages, strings.Repeat(c.Unit, c.Times))
	}
	for _, c := range cases.Messages {
		messages = append(messages, c.Typed)
	}

	for _, message := range messages {
		b.fill(composer, message)
		b.await("%s[0].textContent === %s", css(".counter .left"), quote(strconv.Itoa(280-serverCount(message))))
		accepted := lark.Retry(t, http.MethodPost, "/api/chirps/"+lark.ID, apitest.JSON{"message": message}).Status == http.StatusCreated
		b.see(css(fmt.Sprintf(".composer [type=submit][aria-disabled=%t]", !accepted)))
	}
}

// serverCount is the function that the server counts with, since the API only says yes or no.
func serverCount(message string) int {
	if _, err := text.Message(message); err != nil && strings.Contains(err.Error(), "nothing visible") {
		return 0
	}
	return text.Length(text.Normalize(message))
}

func TestMentionsTagsAndURLsAreLinks(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	b := signedIn(t, system.URL, lark)
	for _, c := range readCases(t).Entities {
		want := c.URLs
		for _, id := range c.Mentions {
			want = append(want, "/@"+id)
		}
		for _, tag := range c.Hashtags {
			want = append(want, "/tags/"+tag)
		}
		card := css(".chirp:first-child").having(fmt.Sprintf(`a[href$="%s"]`, lark.Post(t, c.Message).UUID))
		b.see(card)
		b.await(`%s.map(a => decodeURI(a.getAttribute("href"))).join(" ") === %s`, card.find(".message a"), quote(strings.Join(want, " ")))
	}
	b.see(css(".message a").saying("example.org/wiki/Птицы"))

	b.open("/search?q=οδός")
	b.see(chirp("#ΟΔΟΣ"))
}

func TestHostileTextStaysTextAndDisturbsNothing(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	// The server removes these two, but older chirps and names have them. So they are put in as the page reads
	// each response, in place of as many bytes. U+2069 ends an isolate early, so that the override after it
	// would escape from a mere <bdi>.
	const turn, standIn = "\u2069\u202e", "[turn]"
	const (
		name    = "<img src=x onerror=alert(1)>" + standIn + "gnihsihp"
		bio     = `<a href="javascript:alert(1)">bio</a><style>*{display:none}</style>` + standIn
		message = "<script>alert(1)</script> javascript:alert(1) [x](javascript:alert(1)) " + standIn + "esrever"
	)
	cuckoo, heron := newAccount(t, "cuckoo"), newAccount(t, "heron")
	setProfile(t, cuckoo, name, bio)
	heron.Follow(t, cuckoo.ID)
	cuckoo.Follow(t, heron.ID)
	cuckoo.Post(t, strings.Repeat("W", 280))
	posted := cuckoo.Post(t, message+" @"+heron.ID)
	cuckoo.Like(t, posted)
	b := signedIn(t, system.URL, heron)

	call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: fmt.Sprintf(`{ const {parse} = JSON; JSON.parse = (text) => parse(text.replaceAll(%s, %s)) }`, quote(standIn), quote(turn)),
	})

	profile := "/@" + cuckoo.ID
	for path, texts := range map[string][]string{
		"/":                            {name, message},
		"/notifications":               {name, message},
		"/search?q=" + cuckoo.ID:       {name, bio},
		"/people?q=" + cuckoo.ID:       {name, bio},
		"/@" + heron.ID + "/followers": {name, bio},
		profile:                        {name, bio, message},
		profile + "/chirps/" + posted.UUID + "/likes": {name, bio, message},
	} {
		b.open(path)
		for _, text := range texts {
			b.see(css("main").saying(strings.ReplaceAll(text, standIn, turn)))
		}
		b.await("%s.length === 0", css(`#app :is(script, style, img, [href^="javascript" i])`))
		for _, size := range sizes {
			b.resize(size)
			if faults := eval[[]string](b, layoutFaults); len(faults) > 0 {
				t.Errorf("%s on a %s: %q", path, size.name, faults)
			}
		}
	}
}

func TestRightToLeftTextStartsAtTheRight(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	hoopoe := newAccount(t, "hoopoe")
	hoopoe.Post(t, "שלום עולם\nHello")
	b := signedIn(t, system.URL, hoopoe)
	b.await(`((message) => {
		const range = new Range();
		range.selectNodeContents(message);
		const lines = [...range.getClientRects()], box = message.getBoundingClientRect();
		return lines.some(line => box.right - line.right < 1) && lines.at(-1).left - box.left < 1;
	})(%s[0])`, css(".message"))
}

// layoutFaults lists the signs that a user's text has reordered or displaced what is around it.
const layoutFaults = `(() => {
	const faults = [];
	const letter = (node, i) => {
		const range = new Range();
		range.setStart(node, i);
		range.setEnd(node, i + 1);
		return range.getBoundingClientRect();
	};
	for (const handle of document.querySelectorAll("main .handle")) {
		const id = handle.lastChild, box = handle.getBoundingClientRect();
		if (letter(id, 0).left >= letter(id, 1).left) faults.push("a handle reads backwards");
		if (box.width < 20) faults.push("a handle is squeezed out");
		const name = handle.previousElementSibling?.getBoundingClientRect();
		if (name && name.left > box.left) faults.push("a name has changed places with its handle");
	}
	const column = document.querySelector("main").getBoundingClientRect();
	for (const element of document.querySelectorAll("main :is(.name, .prose, .when, .button)")) {
		const box = element.getBoundingClientRect();
		if (box.left < column.left || box.right > column.right) faults.push(element.className + " leaves the column");
	}
	if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
	return faults;
})()`
