package gateway_test

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"
	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
)

const secret = "the secret of these tests"

// background runs a server on a free port until stop is called or the test ends.
func background(t *testing.T, run func(context.Context, net.Listener) error) (url string, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := run(ctx, listener); err != nil {
			t.Error(err)
		}
	})
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return "http://" + listener.Addr().String(), stop
}

func startGateway(t *testing.T, config gateway.Config) (apitest.Client, func()) {
	config.Keys, config.Services = token.NewKeys([]byte(secret)), []string{"echo"}
	config.Web = fstest.MapFS{"index.html": {Data: []byte("<p>the page")}, "app.js": {Data: []byte("run()")}}
	url, stop := background(t, func(ctx context.Context, l net.Listener) error { return gateway.Run(ctx, l, config) })
	return apitest.New(url), stop
}

// join runs an instance of a service with one route, as an outside program would.
func join(t *testing.T, handler http.HandlerFunc, gateways ...string) (url string, stop func()) {
	return joinAt(t, "/api/echo", handler, gateways...)
}

func joinAt(t *testing.T, route string, handler http.HandlerFunc, gateways ...string) (url string, stop func()) {
	file := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(file, []byte(secret), 0o600); err != nil {
		t.Fatal(err)
	}
	m, err := member.New(member.Config{Name: "echo", Gateways: gateways, SecretFile: file})
	if err != nil {
		t.Fatal(err)
	}
	return background(t, func(ctx context.Context, l net.Listener) error {
		return m.Run(ctx, l, func(context.Context) (*member.Service, error) {
			routes := chi.NewRouter()
			routes.Get(route, handler)
			routes.Post(route, handler)
			return &member.Service{Routes: routes}, nil
		})
	})
}

func awaitInstances(t *testing.T, c apitest.Client, n int) {
	t.Helper()
	testenv.Eventually(t, "the instances are listed", func() bool {
		return strings.Contains(string(c.Do("GET", "/api/status", nil).Body), `"instances":`+strconv.Itoa(n))
	})
}

func ok(http.ResponseWriter, *http.Request) {}

func TestAServiceThatIsDownIs503AndAnUnknownRouteIs404(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{})
	c.Do("GET", "/api/echo", nil).WantProblem(t, 503, problem.Unavailable)
	c.Do("GET", "/api/status", nil).WantProblem(t, 503, problem.Unavailable)
	c.Do("GET", "/readyz", nil).Want(t, 200)

	_, stop := join(t, ok, c.URL)
	awaitInstances(t, c, 1)
	c.Do("GET", "/api/echo", nil).Want(t, 200)
	c.Do("GET", "/api/other", nil).WantProblem(t, 404, problem.NotFound)
	c.Do("PUT", "/api/echo", nil).WantProblem(t, 405, problem.MethodNotAllowed)

	stop()
	if answer := c.Do("POST", "/api/echo", nil).WantProblem(t, 503, problem.Unavailable); answer.Header.Get("Retry-After") != "1" {
		t.Errorf("no Retry-After in %v", answer.Header)
	}
}

func TestAControlCommandForAServiceThatTheGatewayHasNotSeenYetIs503(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{})
	operator := c.Bearer(token.NewKeys([]byte(secret)).Scoped(token.Operator, time.Minute))
	operator.Do("POST", "/api/operator/consumers/resume/echo/any", nil).WantProblem(t, 503, problem.Unavailable)
	operator.Do("POST", "/api/operator/consumers/resume/other/any", nil).WantProblem(t, 404, problem.NotFound)
}

func TestAnInstanceServesThroughEveryGatewayAndAsAStaticEntry(t *testing.T) {
	first, stopFirst := startGateway(t, gateway.Config{})
	second, _ := startGateway(t, gateway.Config{})
	url, stop := join(t, ok, first.URL, second.URL)
	static, _ := startGateway(t, gateway.Config{Static: map[string][]string{"echo": {url}}})
	first.Retry(t, "GET", "/api/echo", nil).Want(t, 200)
	stopFirst()
	second.Retry(t, "GET", "/api/echo", nil).Want(t, 200)
	static.Retry(t, "GET", "/api/echo", nil).Want(t, 200)
	stop()
	awaitInstances(t, static, 0)
}

func TestARequestThatRunsOutOfTimeIsToldSo(t *testing.T) {
	release := make(chan struct{})
	c, _ := startGateway(t, gateway.Config{})
	join(t, func(http.ResponseWriter, *http.Request) { <-release }, c.URL)
	defer close(release)
	awaitInstances(t, c, 1)
	for _, millis := range []string{"90", "0"} {
		late := c.With("Chirper-Timeout", millis).Do("GET", "/api/echo", nil).WantProblem(t, 503, problem.Unavailable)
		if !strings.Contains(string(late.Body), "Chirper-Timeout, which is in milliseconds") {
			t.Errorf("with %s ms: %s", millis, late)
		}
	}
}

func TestAnInstanceThatStopsFinishesItsRequests(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{})
	var inside atomic.Bool
	release := make(chan struct{})
	_, stop := join(t, func(http.ResponseWriter, *http.Request) { inside.Store(true); <-release }, c.URL)
	awaitInstances(t, c, 1)

	answer := make(chan apitest.Response, 1)
	go func() { answer <- c.Do("POST", "/api/echo", nil) }()
	testenv.Eventually(t, "the request has arrived", inside.Load)
	go stop()
	awaitInstances(t, c, 0)
	close(release)
	(<-answer).Want(t, 200)
}

func TestSocketsCloseWithGoingAway(t *testing.T) {
	for _, process := range []string{"instance", "gateway"} {
		t.Run("when the "+process+" stops", func(t *testing.T) {
			c, stopGateway := startGateway(t, gateway.Config{})
			sizes := []int{0, 1, 123, 124, 65533, 65534, 200_000} // around each form of a frame's length
			_, stopInstance := join(t, func(w http.ResponseWriter, r *http.Request) {
				socket.Serve(w, r, func(ctx context.Context, conn *socket.Conn) error {
					for _, size := range sizes {
						_ = conn.Send(strings.Repeat("x", size))
					}
					<-ctx.Done()
					return nil
				})
			}, c.URL)
			awaitInstances(t, c, 1)
			s := c.Dial(t, "/api/echo", nil)
			for i, frame := range apitest.Next[string](t, s, len(sizes)) {
				if len(frame) != sizes[i] {
					t.Errorf("a frame of %d came as %d", sizes[i], len(frame))
				}
			}
			go map[string]func(){"instance": stopInstance, "gateway": stopGateway}[process]()
			apitest.Rest[string](t, s, websocket.StatusGoingAway)
		})
	}
}

func TestWritesAreLimitedForEachUser(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{WriteRate: 0.01})
	join(t, ok, c.URL)
	awaitInstances(t, c, 1)
	as := func(user string) apitest.Client {
		return c.Bearer(token.NewKeys([]byte(secret)).Session(user, time.Now()).Token)
	}
	as("wren").Do("POST", "/api/echo", nil).Want(t, 200)
	if wait := as("wren").Do("POST", "/api/echo", nil).WantProblem(t, 429, problem.RateLimited).Header.Get("Retry-After"); len(wait) < 2 {
		t.Errorf("Retry-After is %q", wait)
	}
	as("wren").Do("GET", "/api/echo", nil).Want(t, 200)
	as("finch").Do("POST", "/api/echo", nil).Want(t, 200)
}

func TestWebFiles(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{})
	page := c.Do("GET", "/@wren/following", nil).Want(t, 200)
	if string(page.Body) != "<p>the page" || !strings.HasPrefix(page.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("%s with %v", page, page.Header)
	}
	script := c.Do("GET", "/app.js", nil).Want(t, 200)
	if string(script.Body) != "run()" || !strings.Contains(script.Header.Get("Content-Type"), "javascript") {
		t.Errorf("%s with %v", script, script.Header)
	}
	c.With("If-None-Match", script.Header.Get("ETag")).Do("GET", "/app.js", nil).Want(t, 304)
	if opened := c.With("Accept", "text/html,*/*").Do("GET", "/@john.doe", nil).Want(t, 200); string(opened.Body) != "<p>the page" {
		t.Errorf("a browser got %s", opened)
	}
	c.Do("GET", "/missing.js", nil).WantProblem(t, 404, problem.NotFound)
}

func TestClassicNeedsLoopback(t *testing.T) {
	if err := gateway.Run(t.Context(), publicListener{}, gateway.Config{Classic: true}); err == nil || !strings.Contains(err.Error(), "loopback") {
		t.Errorf("got %v", err)
	}
}

type publicListener struct{ net.Listener }

func (publicListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }
