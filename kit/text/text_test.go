package text_test

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/width"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit/text"
)

// The page's tests read the same file.
//
//go:embed testdata/cases.json
var casesJSON []byte

type linkCase struct {
	Message                  string
	Hashtags, Mentions, URLs []string
}

func cases(t *testing.T) (all struct {
	Length []struct {
		Why, Unit string
		Times     int
		Accepted  bool
	}
	Entities                 []linkCase
	UserIDs, Names, Messages []struct{ Typed, Stored string }
	NewPasswords             []struct {
		Typed    string
		Accepted bool
	}
},
) {
	if err := json.Unmarshal(casesJSON, &all); err != nil || len(all.Length)*len(all.Entities)*len(all.UserIDs)*len(all.Names)*len(all.Messages)*len(all.NewPasswords) == 0 {
		t.Fatalf("the cases are missing: %v", err)
	}
	return all
}

func TestMessageLength(t *testing.T) {
	for _, c := range cases(t).Length {
		if _, err := text.Message(strings.Repeat(c.Unit, c.Times)); (err == nil) != c.Accepted || err != nil && !problem.Is(err, problem.Invalid) {
			t.Errorf("%s: %v", c.Why, err)
		}
	}
}

func TestTextIsStoredInOneForm(t *testing.T) {
	if got, err := text.Message("\u00a0 cafe\u0301\r\n\r\nopen \r\n"); got != "café\n\nopen" {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := text.UUID(" {6BA7B810-9DAD-11D1-80B4-00C04FD430C8} "); got != "6ba7b810-9dad-11d1-80b4-00c04fd430c8" {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := text.UserIDs([]string{"Wren", "@wren", "finch"}, 3); !slices.Equal(got, []string{"wren", "finch"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := text.Password(" cafe\u0301 au lait"); got != " café au lait" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNamesAndMessagesAreCleanedOrRefused(t *testing.T) {
	for _, c := range cases(t).Names {
		if got, err := text.Name(c.Typed); got != c.Stored || (err == nil) != (c.Stored != "") {
			t.Errorf("the name %+q gave %+q, %v; want %+q", c.Typed, got, err, c.Stored)
		}
	}
	for _, c := range cases(t).Messages {
		if got, err := text.Message(c.Typed); got != c.Stored || (err == nil) != (c.Stored != "") {
			t.Errorf("the message %+q gave %+q, %v; want %+q", c.Typed, got, err, c.Stored)
		}
	}
}

func TestANewPasswordIsCountedInCharacters(t *testing.T) {
	for _, c := range cases(t).NewPasswords {
		if _, err := text.NewPassword(c.Typed); (err == nil) != c.Accepted {
			t.Errorf("%q: %v", c.Typed, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		clean       func(string) (string, error)
		least, most int
	}{"name": {text.Name, 1, 50}, "bio": {text.Bio, 0, 160}, "password": {text.Password, 8, 256}, "id": {text.UserID, 1, 30}} {
		for _, length := range []int{max(0, c.least-1), c.least, c.most, c.most + 1} {
			if _, err := c.clean(strings.Repeat("a", length)); (err == nil) != (c.least <= length && length <= c.most) {
				t.Errorf("a %s of %d: %v", name, length, err)
			}
		}
	}
	if _, err := text.Name("two\nlines"); err == nil {
		t.Error("a name may have two lines")
	}
}

func TestUserID(t *testing.T) {
	// The Kelvin sign would become k in lower case.
	for _, c := range append(cases(t).UserIDs, []struct{ Typed, Stored string }{{"\u212aite", ""}, {"wren-", ""}, {"_", "_"}}...) {
		if got, err := text.UserID(c.Typed); got != c.Stored || (err == nil) != (c.Stored != "") {
			t.Errorf("%q gave %q, %v; want %q", c.Typed, got, err, c.Stored)
		}
	}
}

func TestFindLinks(t *testing.T) {
	for _, c := range append(cases(t).Entities,
		linkCase{Message: "#Dawn #DAWN2 c#sharp", Hashtags: []string{"dawn", "dawn2"}},
		linkCase{Message: "おはよう@wrenさん#朝", Mentions: []string{"wren"}, Hashtags: []string{"朝"}},
		linkCase{Message: "@wrén @wren@example.org @live @" + strings.Repeat("a", 31)},
		linkCase{Message: "http://[2001:db8::1]/a, http://localhost:9000. tout.château", URLs: []string{"http://[2001:db8::1]/a", "http://localhost:9000"}},
		linkCase{Message: "@wren- and (@finch)", Mentions: []string{"wren", "finch"}},
		linkCase{Message: "HTTPS://Example.org/A ftp://example.org", URLs: []string{"HTTPS://Example.org/A"}},
	) {
		links := text.FindLinks(c.Message)
		for sign, pair := range map[string]struct {
			spans []text.Span
			want  []string
		}{"#": {links.Hashtags, c.Hashtags}, "@": {links.Mentions, c.Mentions}, "": {links.URLs, c.URLs}} {
			var values []string
			for _, span := range pair.spans {
				values = append(values, span.Value)
				if covered := c.Message[span.Start:span.End]; !isSpellingOf(covered, sign+span.Value) {
					t.Errorf("%q: %+v covers %q", c.Message, span, covered)
				}
			}
			if !slices.Equal(values, pair.want) || pair.spans == nil {
				t.Errorf("%q: got %q; want %q", c.Message, values, pair.want)
			}
		}
	}
}

func isSpellingOf(written, value string) bool {
	return "https://"+written == value || strings.EqualFold(width.Fold.String(text.Tag(written)), width.Fold.String(text.Tag(value)))
}
