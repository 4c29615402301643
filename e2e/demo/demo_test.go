package demo_test

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chirper/chirper/internal/ops/demo"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var shared = systemtest.Shared{Args: []string{"--no-seed"}}

func TestMain(m *testing.M) { shared.Main(m) }

// failed returns what failed without each service.
func failed(outages []demo.Outage) map[string]string {
	all := map[string]string{}
	for _, outage := range outages {
		var names []string
		for _, result := range outage.Results {
			if !result.OK {
				names = append(names, result.Name)
			}
		}
		all[outage.Down] = strings.Join(names, ", ")
	}
	return all
}

func wantEmpty(t *testing.T, folder string) {
	t.Helper()
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestTheStory(t *testing.T) {
	testenv.Slow(t)
	cmd, temp := systemtest.Command("demo", "--json"), t.TempDir()
	cmd.Env = append(cmd.Env, "TMPDIR="+temp, "CHIRPER_URL=127.0.0.1:1") // Only a typed flag aims it.
	stdout, err := systemtest.Output(cmd)
	var result demo.Result
	if err := errors.Join(err, json.Unmarshal([]byte(stdout), &result)); err != nil {
		t.Fatal(err)
	}
	wantEmpty(t, temp)

	want := map[string]string{
		"friend":   "read a profile's header, follow, sign in",
		"chirp":    "read a profile's chirps, post",
		"like":     "like, list likers",
		"activity": "read the feed, read notifications",
		"presence": "see who is online",
		"search":   "search",
	}
	if got := failed(result.Async); !maps.Equal(got, want) {
		t.Errorf("under async, these failed: %q", got)
	}
	want["friend"] = "read the feed, read a profile's header, like, follow, sign in"
	want["chirp"] = "read the feed, read a profile's chirps, post"
	want["like"] = "read the feed, read a profile's chirps, like, list likers"
	if got := failed(result.Sync); !maps.Equal(got, want) {
		t.Errorf("under sync, these failed: %q", got)
	}
	if r := result.Resumed; len(r.Before) == 0 || !maps.Equal(r.Before, r.Restored) || r.Missed != 5 || maps.Equal(r.After, r.Before) {
		t.Errorf("the consumer: %+v", r)
	}
	if len(result.Verdicts) == 0 || len(result.Broken) > 0 {
		t.Errorf("verified %v, and broke %q", result.Verdicts, result.Broken)
	}
}

// The system is left in the naive design, behind a proxy that doesn't let the demo change that. To
// save time, the proxy lists only the like service.
func TestABrokenPromiseFails(t *testing.T) {
	system := shared.On(t, "sqlite")
	system.MustRun(t, "set", "mode", "sync")
	defer system.MustRun(t, "set", "mode", "async")
	gateway, _ := url.Parse(system.URL)
	routes := http.NewServeMux()
	routes.Handle("/", httputil.NewSingleHostReverseProxy(gateway))
	routes.HandleFunc("PUT /api/operator/settings/mode", func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("GET /api/operator/processes", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`[{"service":"like","instance":1,"state":"up"}]`))
	})
	proxy := httptest.NewServer(routes)
	defer proxy.Close()

	stdout, err := system.Run("demo", "--url", proxy.URL, "--token", system.Token(t, "operator"))
	if err == nil || !strings.Contains(err.Error(), `with like down, "read the feed" failed`) {
		t.Errorf("got %v", err)
	}
	if rows := regexp.MustCompile(`read the feed +FAILS`).FindAllString(stdout, -1); len(rows) != 2 || strings.Contains(stdout, "Every promise held") {
		t.Errorf("it printed:\n%s", stdout)
	}
	chirps := system.MustRun(t, "tail", "chirp", "--no-follow")
	count := func(event string) int {
		return len(regexp.MustCompile(event+`.*demo-kestrel`).FindAllString(chirps, -1))
	}
	if posted, deleted := count("ChirpPosted"), count("ChirpDeleted"); posted == 0 || deleted != posted {
		t.Errorf("it posted %d chirps and deleted %d", posted, deleted)
	}

	// Now both tables are of the good design, and the consumer is never really paused.
	system.MustRun(t, "set", "mode", "async")
	var paused atomic.Bool
	routes.HandleFunc("POST /api/operator/consumers/pause/", func(http.ResponseWriter, *http.Request) { paused.Store(true) })
	routes.HandleFunc("POST /api/operator/consumers/resume/", func(http.ResponseWriter, *http.Request) { paused.Store(false) })
	operator := apitest.New(system.URL).Bearer(system.Token(t, "operator"))
	routes.HandleFunc("GET /api/operator/consumers", func(w http.ResponseWriter, r *http.Request) {
		body := string(operator.Do(r.Method, r.URL.Path, nil).Body)
		if paused.Load() {
			body = strings.ReplaceAll(body, `"state":"running"`, `"state":"paused"`)
		}
		_, _ = w.Write([]byte(body))
	})
	_, err = system.Run("demo", "--url", proxy.URL, "--token", system.Token(t, "operator"))
	if err == nil || !strings.Contains(err.Error(), "no failure spread") || !strings.Contains(err.Error(), "read on while paused") {
		t.Errorf("got %v", err)
	}
}

func TestCtrlC(t *testing.T) {
	testenv.Slow(t)
	interrupt := func(t *testing.T, p *systemtest.Process, ready func()) {
		ready()
		if err := p.End(os.Interrupt); err == nil || !strings.Contains(p.Log(), "interrupted") {
			t.Errorf("it ended with %v", err)
		}
	}

	t.Run("puts a running system back", func(t *testing.T) {
		system := shared.On(t, "sqlite")
		operator := apitest.New(system.URL).Bearer(system.Token(t, "operator"))
		broken := func() bool {
			parts := apitest.Get[[]systemtest.Instance](t, operator, "/api/operator/processes")
			return slices.ContainsFunc(parts, func(p systemtest.Instance) bool { return p.State != "up" })
		}
		p := systemtest.Spawn(t, system.Command("demo", "--data", system.Data))
		interrupt(t, p, func() { testenv.Eventually(t, "a kill", broken) })
		if settings := apitest.Get[struct{ Values map[string]string }](t, operator, "/api/operator/settings"); len(settings.Values) > 0 || broken() {
			t.Errorf("it left %v and %v", settings, system.Instances(t))
		}
	})

	t.Run("removes a throw-away system", func(t *testing.T) {
		cmd, temp := systemtest.Command("demo"), t.TempDir()
		cmd.Env = append(cmd.Env, "TMPDIR="+temp)
		interrupt(t, systemtest.Spawn(t, cmd), func() {
			testenv.Eventually(t, "a database", func() bool {
				found, _ := filepath.Glob(filepath.Join(temp, "*", "*.db"))
				return len(found) > 0
			})
		})
		wantEmpty(t, temp)
	})
}

func TestRefusals(t *testing.T) {
	system := shared.On(t, "sqlite")
	for _, c := range []struct{ do, undo, remedy string }{
		{"freeze search", "thaw search", "chirper start search"},
		{"set like.slow 1ms", "set like.slow off", "chirper set like.slow off"},
		{"consumers pause like/likers", "consumers resume like/likers", "chirper consumers resume like/likers"},
	} {
		system.MustRun(t, strings.Fields(c.do)...)
		if _, err := system.Run("demo", "--data", system.Data); err == nil || !strings.Contains(err.Error(), c.remedy) {
			t.Errorf("after %q: %v", c.do, err)
		}
		system.MustRun(t, strings.Fields(c.undo)...)
	}
}
