package console

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/token"
)

func TestNoRouteWorksWithoutTheOperatorsTokenOrFromAnotherOrigin(t *testing.T) {
	public := []string{"/", "/console.js", "/console.css", "/icon.svg", "/healthz", "/readyz"}
	stranger := token.NewKeys([]byte("the secret of some other system"))
	session := keys.Session("wren", time.Now()).Token
	refusals := map[string]struct {
		status  int
		headers []string
	}{
		"no token":               {401, []string{"Authorization", ""}},
		"a streams token":        {403, []string{"Authorization", "Bearer " + keys.Scoped(token.Streams, time.Hour)}},
		"an expired token":       {401, []string{"Authorization", "Bearer " + keys.Scoped(token.Operator, -time.Hour)}},
		"another system's token": {401, []string{"Authorization", "Bearer " + stranger.Scoped(token.Operator, time.Hour)}},
		"a user's token":         {401, []string{"Authorization", "Bearer " + session}},
		"another site":           {403, []string{"Origin", "https://example.org", "Sec-Fetch-Site", "cross-site"}},
		"another port":           {403, []string{"Origin", "http://127.0.0.1:9000", "Sec-Fetch-Site", "same-site"}},
		"an older browser":       {403, []string{"Origin", "http://127.0.0.1:9000"}},
		"a sandboxed frame":      {403, []string{"Origin", "null"}},
		"a rebound name":         {403, []string{"Host", "example.org:9001", "Origin", "http://example.org:9001", "Sec-Fetch-Site", "same-origin"}},
	}

	walker, guarded := newFixture(t), 0
	_ = chi.Walk(walker.routes(), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if slices.Contains(public, route) {
			return nil
		}
		guarded++
		path := regexp.MustCompile(`\{\w+\}|\*`).ReplaceAllString(route, "like")
		f := newFixture(t)
		defer f.Close()
		for name, refusal := range refusals {
			if w := f.do(method, path, `{"on": true}`, refusal.headers...); w.Code != refusal.status {
				t.Errorf("%s %s with %s: %d, want %d", method, path, name, w.Code, refusal.status)
			}
		}
		if f.sent.Load() > 0 || f.flocks.Load() > 0 {
			t.Errorf("%s %s did its work though it refused", method, path)
		}
		if w := f.do(method, path, `{}`, "Origin", home, "Sec-Fetch-Site", "same-origin"); w.Code == 401 || w.Code == 403 {
			t.Errorf("%s %s refuses the console's own page: %s", method, path, w.Body)
		}
		return nil
	})
	if guarded < 10 {
		t.Errorf("the walk found only %d routes", guarded)
	}
}

func TestThePageIsPublicAndRunsOnlyItsOwnScript(t *testing.T) {
	w := newFixture(t).do("GET", "/", "", "Authorization", "", "Sec-Fetch-Site", "cross-site")
	policy := w.Header().Get("Content-Security-Policy")
	if w.Body.String() != "the page" || !strings.Contains(policy, "default-src 'none'; script-src 'self';") || !strings.Contains(policy, "frame-ancestors 'none'") {
		t.Errorf("got %d %q with the policy %q", w.Code, w.Body, policy)
	}
}

func TestARelayedRequestKeepsItsTextAndLosesTheBrowsersHeaders(t *testing.T) {
	const path = "/api/operator/logs/like/state?key=wren%2F1%26offset%3D2"
	f := newFixture(t)
	f.answers.Store("http://gateway"+path, `{"offset":7}`)
	w := f.do("GET", path, "", "Cookie", "session=of-the-app", "Origin", home)
	if sent := f.lastSent.Load().Header; strings.TrimSpace(w.Body.String()) != `{"offset":7}` || sent.Get("Cookie")+sent.Get("Origin") != "" {
		t.Errorf("got %d %s after sending %v", w.Code, w.Body, sent)
	}
}

func TestARelayedRequestToAFrozenGatewayEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, begun := newFixture(t), time.Now()
		f.answers.Store("http://gateway/api/operator/traces/1", frozen)
		if w := f.do("GET", "/api/operator/traces/1", ""); w.Code != 503 || time.Since(begun) != readTimeout {
			t.Errorf("got %d after %s", w.Code, time.Since(begun))
		}
	})
}
