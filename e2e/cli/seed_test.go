package cli_test

import (
	"encoding/json"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/seed"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
)

// history returns the type and key of every event that a seed can cause directly, sorted.
func history(t *testing.T, system *systemtest.System) (events []string) {
	t.Helper()
	for _, name := range []string{"friend", "chirp", "like"} {
		for line := range strings.Lines(system.MustRun(t, "tail", name, "--no-follow")) {
			var event eventstore.Event
			if err := json.Unmarshal([]byte(line), &event); err != nil {
				t.Fatal(err)
			}
			events = append(events, event.Type+" "+event.Key)
		}
	}
	slices.Sort(events)
	return events
}

func TestSeed(t *testing.T) {
	system := systemtest.Start(t)
	whole := history(t, system)
	if !strings.Contains(system.Log(), "wren, finch, robin (password chirper-demo)") || !slices.Contains(whole, "FriendAdded wren") {
		t.Fatalf("the first start made %q, or doesn't say so", whole)
	}

	t.Run("wren's first page shows a conversation", func(t *testing.T) {
		wren := apitest.New(system.URL).SignIn(t, "wren", "chirper-demo").With("Chirper-After", "head")
		page := string(wren.Retry(t, "GET", "/api/activity/wren/feed?include=reposts&limit=4", nil).Body)
		if !strings.Contains(page, `"replyTo"`) || !strings.Contains(page, `"repostedBy":["finch"]`) {
			t.Errorf("it is %s", page)
		}
	})

	t.Run("a later start adds nothing, not even what a user undid", func(t *testing.T) {
		apitest.New(system.URL).SignIn(t, "wren", "chirper-demo").Unfollow(t, "finch")
		before := history(t, system)
		system.Restart(t)
		if after := history(t, system); !slices.Equal(before, after) || len(before) != len(whole)+1 {
			t.Errorf("the logs went from %q to %q", before, after)
		}
	})

	t.Run("one that was cut short is finished", func(t *testing.T) {
		other := systemtest.Start(t, "--no-seed")
		likes := eventstore.Dial(other.URL, "like", other.Token(t, "streams"))
		for _, requests := range []int32{2, 10, 17, 30} { // among the sign-ups, follows, chirps and likes
			if _, err := seed.Run(t.Context(), cutOffAfter(t, requests, other.URL), likes); err == nil {
				t.Fatalf("%d requests were enough, so nothing was cut short", requests)
			}
		}
		if _, err := seed.Run(t.Context(), other.URL, likes); err != nil {
			t.Fatal(err)
		}
		if got := history(t, other); !slices.Equal(got, whole) {
			t.Errorf("the logs hold %q, want %q", got, whole)
		}
	})
}

// cutOffAfter returns the URL of a proxy that passes on so many requests, and drops the rest.
func cutOffAfter(t *testing.T, requests int32, gateway string) string {
	target, err := url.Parse(gateway)
	if err != nil {
		t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorLog = log.New(t.Output(), "", 0)
	var seen atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if seen.Add(1) > requests {
			panic(http.ErrAbortHandler)
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}
