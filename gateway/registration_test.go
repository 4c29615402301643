package gateway_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/token"
)

// A stub is a service instance that responds to every request with its id.
type stub struct {
	*locator.Client
	locator.Registration
	secret              string
	heartbeats, fetches atomic.Int32
}

func newStub(t *testing.T, service string, routes ...string) *stub {
	s := &stub{secret: secret}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != locator.Path {
			_, _ = io.WriteString(w, s.ID)
			return
		}
		if r.Method == http.MethodGet {
			s.fetches.Add(1)
		}
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.Registration = locator.Registration{Instance: locator.Instance{ID: uuid.NewString(), Service: service, URL: server.URL, Ready: true}, Routes: routes}
	s.Client = &locator.Client{
		Describe: func() locator.Registration { s.heartbeats.Add(1); return s.Registration },
		Token:    func() string { return token.NewKeys([]byte(s.secret)).Scoped(token.Member, time.Minute) },
	}
	return s
}

func (s *stub) register(t *testing.T, gateway string) (leave func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx, gateway) })
	leave = func() { cancel(); running.Wait() }
	t.Cleanup(leave)
	return leave
}

func (s *stub) awaitRefusal(t *testing.T, cause string) {
	t.Helper()
	testenv.Eventually(t, "a refusal with "+cause, func() bool { return s.Refusal() != nil && strings.Contains(s.Refusal().Error(), cause) })
}

func (s *stub) awaitRequest(t *testing.T, c apitest.Client, path string) {
	t.Helper()
	testenv.Eventually(t, path+" reaches "+s.Service, func() bool { return string(c.Do("GET", path, nil).Body) == s.ID })
}

// awaitTraffic lets the stub talk to its gateways several more times, and checks something all the while.
func (s *stub) awaitTraffic(t *testing.T, check func()) {
	t.Helper()
	until := s.heartbeats.Load() + 4
	testenv.Eventually(t, "more heartbeats", func() bool { check(); s.Announce(); return s.heartbeats.Load() >= until })
}

// gatewayAt starts a gateway at the URL of one that has stopped.
func gatewayAt(t *testing.T, url string) {
	listener, err := net.Listen("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		_ = gateway.Run(t.Context(), listener, gateway.Config{Keys: token.NewKeys([]byte(secret)), Services: []string{"echo"}})
	})
	t.Cleanup(running.Wait)
}

func TestAnInstanceLearnsWhyItIsRefused(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{})
	long := "GET /api/notes/" + strings.Repeat("long", 40)
	notes := newStub(t, "notes", "GET /api/notes/{id}", long)
	notes.register(t, c.URL)
	notes.awaitRequest(t, c, "/api/notes/wren")

	for route, cause := range map[string]string{
		"GET /api/notes/{id}":            "belongs to the notes service",
		"GET /api/notes/{owner}":         "belongs to the notes service, as GET /api/notes/{id}",
		"GET /api/notes/{id:[a-z]{1,9}}": "belongs to the notes service",
		long:                             long + " belongs to the notes service",
		"GET /api/users/{name}":          "belongs to a built-in service",
		"GET /api/streams/like":          "belongs to a built-in service",
		"GET /api/status":                "the gateway's own",
		"GET /api/memos/{id}/{id}":       "bad route",
	} {
		memos := newStub(t, "memos", route)
		leave := memos.register(t, c.URL)
		memos.awaitRefusal(t, cause)
		leave()
	}
	stranger := newStub(t, "memos")
	stranger.secret = "another secret"
	stranger.register(t, c.URL)
	stranger.awaitRefusal(t, "different secrets")

	if notes.awaitRequest(t, c, "/api/notes/wren"); notes.Refusal() != nil {
		t.Error(notes.Refusal())
	}
}

func TestAStaticEntryLearnsWhyItIsRefused(t *testing.T) {
	t.Parallel()
	memos := newStub(t, "memos", "GET /api/users/{name}")
	startGateway(t, gateway.Config{Static: map[string][]string{"memos": {memos.URL}}})
	memos.awaitRefusal(t, "belongs to a built-in service")
}

func TestOneGatewayThatAcceptsAnInstanceIsEnough(t *testing.T) {
	t.Parallel()
	strict, _ := startGateway(t, gateway.Config{})
	notes := newStub(t, "notes", "GET /api/notes")
	notes.register(t, strict.URL)
	notes.awaitRequest(t, strict, "/api/notes")
	memos := newStub(t, "memos", "GET /api/notes")
	memos.register(t, strict.URL)
	memos.awaitRefusal(t, "belongs to the notes service")

	other, stopOther := startGateway(t, gateway.Config{})
	memos.register(t, other.URL)
	testenv.Eventually(t, "the refusal ends", func() bool { return memos.Refusal() == nil })
	stopOther()
	memos.awaitTraffic(t, func() {
		if err := memos.Refusal(); err != nil {
			t.Fatalf("a gateway that is away made it unready: %v", err)
		}
	})
}

func TestARouteGoesBackToItsServiceAfterAGatewayRestart(t *testing.T) {
	t.Parallel()
	c, stop := startGateway(t, gateway.Config{})
	notes, memos := newStub(t, "notes", "GET /api/notes"), newStub(t, "memos", "GET /api/notes")
	leave := notes.register(t, c.URL)
	notes.awaitRequest(t, c, "/api/notes")
	memos.register(t, c.URL)
	memos.awaitRefusal(t, "belongs to the notes service")

	stop()
	leave()
	gatewayAt(t, c.URL)
	memos.awaitTraffic(t, func() { // So the refused one is there first.
		if memos.Refusal() == nil {
			t.Fatal("the refusal ended")
		}
	})
	notes.register(t, c.URL)
	notes.awaitRequest(t, c, "/api/notes")
}

func TestABuiltInServiceWinsARouteThatTheGatewayDidNotKnow(t *testing.T) {
	t.Parallel()
	c, _ := startGateway(t, gateway.Config{})
	outside, builtIn := newStub(t, "aaa", "GET /api/echo/{x}"), newStub(t, "echo", "GET /api/echo/{id}")
	outside.register(t, c.URL)
	outside.awaitRequest(t, c, "/api/echo/1")
	builtIn.register(t, c.URL)
	builtIn.awaitRequest(t, c, "/api/echo/1")
	outside.awaitRefusal(t, "belongs to the echo service")
}

func TestDuringARollingUpgradeARouteGoesOnlyToInstancesThatHaveIt(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{})
	v1 := newStub(t, "echo", "GET /api/echo/kept/{id}", "GET /api/echo/removed")
	v2 := newStub(t, "echo", "GET /api/echo/kept/{name}", "GET /api/echo/added")
	leave := v1.register(t, c.URL)
	awaitInstances(t, c, 1)
	v2.register(t, c.URL)
	awaitInstances(t, c, 2)

	for range 30 {
		for path, want := range map[string]*stub{"/api/echo/removed": v1, "/api/echo/added": v2} {
			if got := c.Do("GET", path, nil).Want(t, 200); string(got.Body) != want.ID {
				t.Fatalf("%s reached an instance that doesn't have it", path)
			}
		}
	}
	v1.awaitRequest(t, c, "/api/echo/kept/1")
	v2.awaitRequest(t, c, "/api/echo/kept/1")

	leave()
	awaitInstances(t, c, 1)
	c.Do("GET", "/api/echo/removed", nil).WantProblem(t, 404, problem.NotFound)
	c.Do("GET", "/api/echo/added", nil).Want(t, 200)
}

type noteWritten struct {
	Text string `json:"text"`
}

func (noteWritten) EventType() string { return "NoteWritten" }

func TestAnOutsideServiceJoinsTheDocuments(t *testing.T) {
	t.Parallel()
	c, _ := startGateway(t, gateway.Config{})
	notes := newStub(t, "notes", "GET /api/notes/{id}", "GET /api/streams/notes")
	large := strings.Repeat("More than a frame can hold. ", 10_000)
	notes.Contract = locator.NewContract([]byte("paths: {'/api/notes/{id}': {get: {summary: List notes, description: "+large+"}}}"), nil, []eventstore.Payload{noteWritten{}})
	leave := notes.register(t, c.URL)
	notes.awaitRequest(t, c, "/api/notes/wren")
	check := func() {
		for path, want := range map[string]string{"openapi.yaml": "List notes", "openapi.json": "List notes", "asyncapi.yaml": "NoteWritten", "asyncapi.json": "NoteWritten"} {
			if !strings.Contains(string(c.Do("GET", "/api/"+path, nil).Want(t, 200).Body), want) {
				t.Fatalf("%s lacks %q", path, want)
			}
		}
	}
	check()
	fetches := notes.fetches.Load()
	notes.awaitTraffic(t, check)
	if notes.fetches.Load() != fetches {
		t.Error("the gateway fetched the same contract again")
	}
	leave()
	testenv.Eventually(t, "notes is down", func() bool { return c.Do("GET", "/api/notes/wren", nil).Status == 503 })
	check()
}

// With many routes, the gateway is busy with the service's first heartbeat while requests for it arrive.
func TestARequestThatMeetsAServicesFirstHeartbeatIsNo404(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{})
	c.Do("GET", "/api/echo", nil).WantProblem(t, 503, problem.Unavailable)
	routes := []string{"GET /api/echo"}
	for i := range 1000 {
		routes = append(routes, fmt.Sprintf("GET /api/%d", i))
	}
	var asking sync.WaitGroup
	for range 4 {
		asking.Go(func() {
			status := http.StatusServiceUnavailable
			for giveUp := time.Now().Add(time.Minute); status == http.StatusServiceUnavailable && time.Now().Before(giveUp); {
				status = c.Do("GET", "/api/echo", nil).Status
			}
			if status != http.StatusOK {
				t.Errorf("got %d", status)
			}
		})
	}
	newStub(t, "echo", routes...).register(t, c.URL)
	asking.Wait()
}
