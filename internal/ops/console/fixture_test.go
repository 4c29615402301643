package console

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/chirper/chirper/internal/direct"
	"github.com/chirper/chirper/internal/ops/probe"
	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/token"
)

var keys = token.NewKeys([]byte("a secret for the console's tests"))

const (
	home   = "http://127.0.0.1:9001"
	frozen = "frozen"

	wholeSystem = `{"metrics": "http://gateway-inside/metrics", "services": [
		{"name": "like", "partitions": 2, "instances": [{"number": 1, "url": "http://like", "ready": true}]},
		{"name": "stranger", "consumers": {"tally": "like"}, "instances": [{"number": 1, "url": "http://stranger", "ready": true}]}]}`
)

// A fixture is a console whose network is a table of answers, so that tests can run on a fake clock.
// e2e/browser has it face real processes.
type fixture struct {
	*Console
	t *testing.T

	answers              sync.Map // from URL to body; one that is missing refuses the connection
	sent, probes, flocks atomic.Int64
	lastSent             atomic.Pointer[http.Request]
	after                int64
	unprepared           error
}

func newFixture(t *testing.T, gateways ...string) *fixture {
	f := &fixture{t: t}
	f.Console = New(Config{
		Keys: keys, Gateways: append(gateways, "http://gateway"), Services: []string{"like"}, Prober: f, Loopback: true,
		Page: fstest.MapFS{"index.html": {Data: []byte("the page")}}, Supervisor: supervisor.New(nil),
		Metrics: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}),
	})
	direct.Client.Transport = f
	t.Cleanup(f.Close)
	f.answers.Store("http://gateway/api/operator/system", wholeSystem)
	f.setHead(10)
	f.setOffset(10)
	return f
}

func (f *fixture) setHead(offset int) {
	f.answers.Store("http://like/metrics", fmt.Sprintf(`# TYPE chirper_log_head_offset gauge
chirper_log_head_offset{log="like",partition="0"} %d
chirper_log_head_offset{log="like",partition="1"} 0
`, offset))
}

func (f *fixture) setOffset(offset int) {
	f.answers.Store("http://stranger/metrics", fmt.Sprintf(`# TYPE chirper_consumer_offset gauge
chirper_consumer_offset{consumer="stranger/tally",log="like",partition="0"} %d
# TYPE chirper_consumer_state gauge
chirper_consumer_state{consumer="stranger/tally",log="like",state="running"} 1
`, offset))
}

func (f *fixture) RoundTrip(r *http.Request) (*http.Response, error) {
	f.sent.Add(1)
	f.lastSent.Store(r)
	body, found := f.answers.Load(r.URL.String())
	if body == frozen {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	if !found {
		return nil, errors.New("connection refused")
	}
	w := httptest.NewRecorder()
	if status, ok := body.(int); ok {
		w.WriteHeader(status)
		body = `{"code": "unauthorized"}`
	}
	fmt.Fprint(w, body)
	return w.Result(), nil
}

func (f *fixture) Prepare(context.Context) error { return f.unprepared }

func (f *fixture) Run(context.Context) []probe.Result {
	f.probes.Add(1)
	return []probe.Result{{Name: probe.Feed, OK: true}}
}

func (f *fixture) Traffic(ctx context.Context) {
	f.flocks.Add(1)
	<-ctx.Done()
	f.flocks.Add(-1)
}

// do sends a request as the operator. Headers come in pairs, and may replace the token or the host.
func (f *fixture) do(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, home+path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+keys.Scoped(token.Operator, time.Hour))
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	f.ServeHTTP(w, r)
	return w
}

// next waits for the next state, as a page does, and also returns its last sample.
func (f *fixture) next(query ...string) (state, sample) {
	f.t.Helper()
	w := f.do("GET", fmt.Sprintf("/api/console/state?after=%d&%s", f.after, strings.Join(query, "&")), "")
	var s state
	if err := json.Unmarshal(w.Body.Bytes(), &s); err != nil || len(s.Samples) == 0 {
		f.t.Fatalf("the state is %d %s (%v)", w.Code, w.Body, err)
	}
	last := s.Samples[len(s.Samples)-1]
	f.after = last.Time
	return s, last
}

// states lists the instances, as in "gateway up, like down".
func states(s state) string {
	var all []string
	for _, process := range append([]process{s.Gateway}, s.Services...) {
		for _, in := range process.Instances {
			all = append(all, process.Name+" "+string(in.State))
		}
	}
	return strings.Join(all, ", ")
}
