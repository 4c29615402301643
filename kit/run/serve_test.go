package run_test

import (
	"context"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/kit/run"
	"github.com/chirper/chirper/member"
)

type pollClosed struct{}

func (pollClosed) EventType() string { return "PollClosed" }

var (
	alreadyClosed = kit.NewProblem("poll_closed", http.StatusGone)
	poll          = eventstore.Entity[bool]{Events: []eventstore.Payload{pollClosed{}}, Apply: func(bool, eventstore.Payload) bool { return true }}
)

func closePoll(closed bool) (bool, []eventstore.Payload, error) {
	if closed {
		return false, nil, alreadyClosed.Reject("the poll is closed")
	}
	return true, []eventstore.Payload{pollClosed{}}, nil
}

// polls is an outside service with one route.
func polls(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	entities, routes := eventstore.NewEntities(log, poll), kit.NewRouter()
	routes.Delete("/api/polls/{id}", func(w http.ResponseWriter, r *http.Request) error {
		user, err := env.Self(r, "id")
		if err != nil {
			return err
		}
		if _, err := kit.Execute(w, r, entities, kit.Write{Actor: user, Entity: user}, closePoll); err != nil {
			return err
		}
		return kit.NoContent(w)
	})
	return &kit.Service{Routes: routes, Log: log}, nil
}

func TestAServicesOwnRejectionHasItsStatusEachTime(t *testing.T) {
	t.Parallel()
	s := startSystem(t)
	s.join("polls", polls)
	s.as("wren").Do("DELETE", "/api/polls/wren", nil).Want(http.StatusNoContent)
	for range 2 {
		s.as("wren").With(kit.KeyHeader, "again").Do("DELETE", "/api/polls/wren", nil).WantProblem(http.StatusGone, "poll_closed")
	}
}

func TestInstancesWithOneCassandraURLShareTheirEntities(t *testing.T) {
	t.Parallel()
	url := testenv.CassandraURL(t)
	s := startSystem(t)
	for _, status := range []int{http.StatusNoContent, http.StatusGone} {
		instance := s.launch(run.Config{Name: "polls", Data: folderWith(t, secret), Store: url}, polls)
		s.awaitReadiness(instance, http.StatusOK, `"listed":true`)
		instance.With("Authorization", "Bearer "+keys.Session("wren", time.Now()).Token).Do("DELETE", "/api/polls/wren", nil).Want(status)
	}
}

func TestRoutesEventsAndFragmentsJoinTheContracts(t *testing.T) {
	t.Parallel()
	s := startSystem(t)
	s.join("polls", polls)
	s.join("quiz", func(context.Context, *kit.Env) (*kit.Service, error) {
		routes := kit.NewRouter()
		routes.Get("/api/quiz", func(w http.ResponseWriter, _ *http.Request) error { return kit.NoContent(w) })
		return &kit.Service{
			Routes:   routes,
			OpenAPI:  "paths: {/api/quiz: {get: {summary: The quiz of the day, responses: {'204': {description: None}}}}}",
			AsyncAPI: "channels: {quiz: {address: /api/quiz, description: Live scores}}",
		}, nil
	})
	for document, parts := range map[string][]string{
		"/api/openapi.yaml":  {"/api/polls/{id}", "The quiz of the day"},
		"/api/asyncapi.yaml": {"Live scores", "PollClosed"},
	} {
		for _, part := range parts {
			kittest.Eventually(t, document+" has "+part, func() bool { return strings.Contains(string(s.Do("GET", document, nil).Body), part) })
		}
	}
}

func TestARefusedInstanceIsNotReadyAndSaysWhy(t *testing.T) {
	t.Parallel()
	s := startSystem(t)
	first := s.join("polls", polls)
	clashing := s.launch(run.Config{Name: "votes", Data: s.data}, polls)
	stranger := s.launch(run.Config{Name: "polls", Data: folderWith(t, "the secret of another system")}, polls)

	s.awaitReadiness(clashing, http.StatusServiceUnavailable, "DELETE /api/polls/{id}")
	s.awaitReadiness(stranger, http.StatusServiceUnavailable, "secret")
	first.Do("GET", "/readyz", nil).Want(http.StatusOK)
}

func TestFaultsReachAServiceOnPackageMember(t *testing.T) {
	t.Parallel()
	s := startSystem(t)
	s.join("polls", polls)
	m, err := member.New(member.Config{Name: "tally", Gateways: []string{s.URL}, SecretFile: filepath.Join(s.data, "secret")})
	if err != nil {
		t.Fatal(err)
	}
	if m.Stream("polls") != m.Stream("polls") {
		t.Error("one log has two sources, which would not share a subscription")
	}
	var delivered atomic.Int32
	count := func(ctx context.Context) {
		_ = eventstore.Subscribe(ctx, m.Stream("polls"), eventstore.Cursor{}, func(events []eventstore.Event) error {
			delivered.Add(int32(len(events)))
			return nil
		})
	}
	routes := chi.NewRouter()
	routes.Get("/api/tally", member.Handle(func(_ http.ResponseWriter, r *http.Request) error { return r.Context().Err() }))
	listener := listen(t)
	s.background(func(ctx context.Context) error {
		return m.Run(ctx, listener, func(context.Context) (*member.Service, error) {
			return &member.Service{Routes: routes, Tasks: []func(context.Context){count}}, nil
		})
	})
	instance := kittest.NewClient(t, "http://"+listener.Addr().String())
	s.awaitReadiness(instance, http.StatusOK, `"listed":true`)

	s.set("tally.slow", "1m")
	s.With("Chirper-Timeout", "300").Do("GET", "/api/tally", nil).WantProblem(http.StatusServiceUnavailable, "unavailable")
	s.set("tally.slow", "off")
	s.Do("GET", "/api/tally", nil).Want(http.StatusOK)

	s.set("tally.deliver-twice", "on")
	defer s.set("tally.deliver-twice", "off")
	s.as("wren").Do("DELETE", "/api/polls/wren", nil).Want(http.StatusNoContent)
	kittest.Eventually(t, "the event has come twice", func() bool { return delivered.Load() == 2 })
}

func TestServeNamesWhatIsWrongWithItsConfig(t *testing.T) {
	data := folderWith(t, secret)
	for cause, config := range map[string]run.Config{
		"lower-case letters": {Name: "My Polls", Data: data},
		"with --data":        {Name: "polls", Data: t.TempDir()},
		"--store is sqlite":  {Name: "polls", Data: data, Store: "postgres://127.0.0.1"},
		"one that runs":      {Name: "polls", Data: data, Store: " Cassandra "},
		"--gateway takes":    {Name: "polls", Data: data, Gateways: []string{"nowhere"}},
	} {
		if err := run.Serve(t.Context(), config, polls); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v gave %v; want %q", config, err, cause)
		}
	}
}
