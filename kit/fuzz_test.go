package kit

import (
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzChirperAfter(f *testing.F) {
	for _, header := range []string{
		"", "chirp:0:7", " Chirp : 0 : 7 ,, like:3:1, chirp:0:2", "chirp:0", "chirp:-1:1", "chirp:0:999999999999999999",
		"chirp:0:9999999999999999999", "chirp:0:1\n", strings.Repeat("\x00", 500),
	} {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		logs, _, err := parseAfter(header)
		if err != nil {
			wantShortRefusal(t, err)
			return
		}
		// Neither order, repeats, case nor a lower offset makes a difference.
		var items []string
		for log, offsets := range logs {
			for partition, offset := range offsets {
				if partition < 0 || offset < 0 {
					t.Errorf("it waits for %d:%d", partition, offset)
				}
				items = append(items, Offset(strings.ToUpper(log), partition, offset), Offset(log, partition, offset/2))
			}
		}
		reversed := strings.Split(header, ",")
		slices.Reverse(reversed)
		for _, same := range []string{strings.Join(items, " , "), strings.Join(reversed, ","), header + "," + header} {
			if again, _, err := parseAfter(same); err != nil || !reflect.DeepEqual(again, logs) {
				t.Errorf("%q means %v, and %q means %v (%v)", header, logs, same, again, err)
			}
		}
	})
}

func FuzzPageCursor(f *testing.F) {
	for _, query := range []string{
		"", "limit=5&cursor=d3Jlbg", "limit=+7+", "limit=0", "limit=-99999999999999999999", "limit=99999999999999999999",
		"cursor=AA", "cursor=d3Jlbg==", "cursor=%zz", "cursor=" + strings.Repeat("YWFh", 1366),
	} {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		for _, paging := range []Paging{NewestFirst, ByID} {
			page, err := paging.Range(&http.Request{URL: &url.URL{RawQuery: query}})
			if err != nil {
				wantShortRefusal(t, err)
				continue
			}
			last := page.After + page.Before
			unstorable := !utf8.ValidString(last) || strings.ContainsRune(last, 0)
			if page.Limit < 1 || page.Limit > paging.Max || len(last) > maxSortKey || unstorable {
				t.Errorf("the store would be asked for %+v", page)
			}
			next, err := url.Parse(NextPage("/list", last, page.Limit))
			if err != nil {
				t.Fatal(err)
			}
			if again, err := paging.Range(&http.Request{URL: next}); err != nil || again != page {
				t.Errorf("the link to %+v leads to %+v (%v)", page, again, err)
			}
		}
	})
}

func wantShortRefusal(t *testing.T, err error) {
	t.Helper()
	if !Invalid.Is(err) || len(err.Error()) > 1000 {
		t.Errorf("the refusal is %v", err)
	}
}
