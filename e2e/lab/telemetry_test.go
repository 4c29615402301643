package lab_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// metricsOf scrapes the processes of one part, or of all, as Prometheus would find them.
func metricsOf(t *testing.T, system *System, part string) string {
	var all strings.Builder
	for _, group := range apitest.Get[[]struct {
		Targets []string
		Labels  struct{ Part string }
	}](t, apitest.New(system.URL).Bearer(system.Token(t, "operator")), "/api/operator/targets") {
		if part == "" || part == group.Labels.Part {
			all.Write(apitest.New("http://"+group.Targets[0]).Do("GET", "/metrics", nil).Want(t, 200).Body)
		}
	}
	return all.String()
}

func TestTheDashboardAsksOnlyForMetricsAndLabelsThatExistAndForAllOfOurs(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	set(t, s.System, "mode", "sync", "async")
	s.finch.Feed(t)
	scraped := metricsOf(t, s.System, "")

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	file, err := os.ReadFile("../../deploy/grafana.json")
	if err != nil || json.Unmarshal(file, &dashboard) != nil || len(dashboard.Panels) == 0 {
		t.Fatalf("the dashboard can't be read: %v", err)
	}
	metric, label := regexp.MustCompile(`\b(?:chirper|go|process)_\w+`), regexp.MustCompile(`(\w+)[=!][~="]|by \(([^)]*)\)`)
	for _, panel := range dashboard.Panels {
		for _, query := range panel.Targets {
			series := regexp.MustCompile(`(?m)^` + metric.FindString(query.Expr) + `[ {].*`).FindString(scraped)
			if series == "" || len(slices.Compact(metric.FindAllString(query.Expr, -1))) != 1 {
				t.Errorf("%s must name one metric that a process has", query.Expr)
			}
			for _, match := range label.FindAllStringSubmatch(query.Expr, -1) {
				for name := range strings.SplitSeq(match[1]+match[2], ", ") {
					if name != "part" && name != "number" && !regexp.MustCompile(`[{,]`+name+`="`).MatchString(series) {
						t.Errorf("%s names the label %s, which %s lacks", query.Expr, name, series)
					}
				}
			}
		}
	}
	for _, ours := range regexp.MustCompile(`# TYPE (chirper_\w+)`).FindAllStringSubmatch(scraped, -1) {
		if !bytes.Contains(file, []byte(ours[1])) {
			t.Errorf("the dashboard lacks %s", ours[1])
		}
	}

	const feeds = `chirper_http_requests_total{code="200",method="GET",route="/api/activity/{id}/feed",service="activity"}`
	if !strings.Contains(metricsOf(t, s.System, "gateway"), feeds) || !strings.Contains(metricsOf(t, s.System, "activity"), feeds) {
		t.Errorf("the gateway or the service lacks %s", feeds)
	}
	if public := s.wren.Do("GET", "/metrics", nil); strings.Contains(string(public.Body), "chirper_") {
		t.Errorf("the public port has the metrics: %s", public)
	}
}

func TestAProcessSendsTracesToACollectorAndLogsJSONAtTheLevelThatIsSet(t *testing.T) {
	var mu sync.Mutex
	var received []byte
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/v1/traces" {
			received = append(received, body...)
		}
	}))
	t.Cleanup(collector.Close)

	s := newScene(t, systems.On(t, "sqlite"))
	s.MustRun(t, "stop", "like")
	t.Cleanup(func() { s.MustRun(t, "start", "like") })
	cmd := s.Command("serve", "like", "--gateway", s.URL, "--log-format", "JSON")
	cmd.Env = append(cmd.Env, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL, "OTEL_BSP_SCHEDULE_DELAY=50")
	like := systemtest.Spawn(t, cmd)
	unlogged := s.wren.Retry(t, "GET", s.chirp.Path()+"/likes", nil).Header.Get("Chirper-Trace")
	set(t, s.System, "like.log-level", "debug", "info")
	trace := s.wren.Retry(t, "PUT", s.chirp.Path()+"/likes/"+s.wren.ID, nil).Want(t, 200).Header.Get("Chirper-Trace")

	if _, err := like.AwaitLog(`\{"time":.*"level":"DEBUG".*"part":"like".*"trace":"` + trace + `"\}`); err != nil || strings.Contains(like.Log(), unlogged) {
		t.Errorf("it should log the second request alone: %v", err)
	}
	id, _ := hex.DecodeString(trace)
	testenv.Eventually(t, "the collector has the trace", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return bytes.Contains(received, id) && bytes.Contains(received, []byte("likers applies ChirpLiked"))
	})
}

func TestProfilesNeedTheOperatorsTokenAndAnInternalPort(t *testing.T) {
	const heap = "/debug/pprof/heap?debug=1"
	system := systems.On(t, "sqlite")
	operator, streams := system.Token(t, "operator"), system.Token(t, "streams")
	for _, group := range apitest.Get[[]struct{ Targets []string }](t, apitest.New(system.URL).Bearer(operator), "/api/operator/targets") {
		process := apitest.New("http://" + group.Targets[0])
		process.Bearer(streams).Do("GET", heap, nil).Want(t, http.StatusForbidden)
		if profile := process.Bearer(operator).Do("GET", heap, nil); !bytes.HasPrefix(profile.Body, []byte("heap profile")) {
			t.Error(profile)
		}
	}
	if public := apitest.New(system.URL).Bearer(operator).Do("GET", heap, nil); bytes.HasPrefix(public.Body, []byte("heap profile")) {
		t.Error("the public port has the profiles")
	}
}
