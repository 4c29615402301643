package text_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit/text"
)

func FuzzMessage(f *testing.F) {
	for _, typed := range []string{
		"hello", " \r\n", "a\r\nb", "a\r\r\nb", "cafe\u0301 👩‍👩‍👧", strings.Repeat("é", 281), "e" + strings.Repeat("\u0301", 100),
		"@Wren, @live and a@b.c", "#Tag #1 #İ 見て#鳥@wren", "@a#b@c", "#鳥#鳥", "https://example.com/@wren#top javascript://x HTTP://A.B", "http\u017f://a.b",
		"見てexample.org/a(b)。＃鳥 ＠ｗｒｅｎ a.comhttps://例子.中国を", "\r\u202e\n\u200b#ΟΔΟΣ",
	} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		typed = strings.ToValidUTF8(typed, "\uFFFD") // as decoding JSON does
		message, err := text.Message(typed)
		if err != nil {
			if !problem.Is(err, problem.Invalid) {
				t.Errorf("the refusal is %v", err)
			}
			return
		}
		if length := text.Length(message); length < 1 || length > 280 || len(message) > 10<<10 || !norm.NFC.IsNormalString(message) {
			t.Errorf("%+q would be stored", message)
		}
		for _, same := range []string{message, " \t" + typed + "\r\n"} {
			if again, err := text.Message(same); again != message {
				t.Errorf("%+q is stored as %+q, and %+q as %+q (%v)", typed, message, same, again, err)
			}
		}
		wantSoundLinks(t, message)
	})
}

// A page cuts the message at the spans, and puts their values in addresses.
func wantSoundLinks(t *testing.T, message string) {
	links := text.FindLinks(message)
	spans := slices.Concat(links.Mentions, links.Hashtags, links.URLs)
	slices.SortFunc(spans, func(a, b text.Span) int { return a.Start - b.Start })
	end := 0
	for _, span := range spans {
		if span.Start < end || span.End <= span.Start || span.End > len(message) || !utf8.ValidString(message[span.Start:span.End]) {
			t.Fatalf("%+q has the spans %+v", message, spans)
		}
		end = span.End
	}
	shown := func(span text.Span) string { return message[span.Start:span.End] }
	for _, span := range links.Mentions {
		if id, _ := text.UserID(span.Value); id != span.Value || !isSpellingOf(shown(span), "@"+id) {
			t.Errorf("%+q has the mention %+v", message, span)
		}
	}
	for _, span := range links.Hashtags {
		if !isSpellingOf(shown(span), "#"+span.Value) {
			t.Errorf("%+q has the hashtag %+v", message, span)
		}
	}
	for _, span := range links.URLs {
		if scheme, _, _ := strings.Cut(strings.ToLower(span.Value), "://"); scheme != "http" && scheme != "https" {
			t.Errorf("%+q has the URL %+v", message, span)
		}
	}
}
