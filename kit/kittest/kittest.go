// Package kittest tests a service's routes in one process, with no gateway and no database.
//
//	s := kittest.Start(t, "notes", open)
//	wren := s.As("wren")
//	wren.Do("PUT", "/api/notes/wren/milk", map[string]string{"text": "two pints"}).Want(200)
//	var notes []note
//	wren.Get("/api/notes/wren", &notes)
//
// Package eventstore/eventtest tests decisions and projections by themselves.
package kittest

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/fair"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// patience is how long anything may take before a test fails.
const patience = 30 * time.Second

// A Server is a running service. Its Client is not signed in.
type Server struct {
	Client
	Env     *kit.Env
	Service *kit.Service

	// Stop stops the service. The end of the test does that too.
	Stop func()
}

// Start opens a service on a store in memory, and runs it until the test ends. Logs are those of other
// services that it reads, such as an eventtest.Log. Friend's is an empty one unless it is given.
func Start(t testing.TB, name string, open kit.OpenFunc, logs ...eventstore.Source) *Server {
	t.Helper()
	env := newEnv(t, name, logs)
	service, err := open(t.Context(), env)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var work sync.WaitGroup
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		service.Routes.ServeHTTP(w, r.WithContext(fair.WithClient(r.Context(), fair.ClientOf(env.Keys, r))))
	}))
	server.Config.BaseContext = func(net.Listener) context.Context { return ctx } // Its end closes the sockets.
	stop := sync.OnceFunc(func() {
		cancel()
		server.Close()
		work.Wait()
		if service.Log != nil {
			service.Log.Close()
		}
	})
	t.Cleanup(stop)

	for _, consumer := range service.Consumers {
		if err := consumer.CreateTables(ctx); err != nil {
			t.Fatal(err)
		}
		work.Go(func() { consumer.Run(ctx, nil) })
	}
	for _, task := range service.Tasks {
		work.Go(func() { task(ctx) })
	}
	if service.Log != nil {
		work.Go(func() { service.Log.RunTimers(ctx, nil) })
	}
	server.Start()
	return &Server{Client: NewClient(t, server.URL), Env: env, Service: service, Stop: stop}
}

func newEnv(t testing.TB, name string, logs []eventstore.Source) *kit.Env {
	emptyFriendLog := sync.OnceValue(func() eventstore.Source { return eventtest.NewLog(t, friendapi.Log) })
	return &kit.Env{
		Name: name, Instance: 1, Store: memory.New(), Data: t.TempDir(), Keys: kit.NewKeys([]byte(rand.Text())),
		Instances: func(string) ([]string, <-chan struct{}) { return nil, nil },
		Stream: func(name string) eventstore.Source {
			for _, log := range logs {
				if log.Name() == name {
					return log
				}
			}
			if name == friendapi.Log {
				return emptyFriendLog()
			}
			t.Fatalf("the service reads the log %[1]q: give kittest.Start an eventtest.NewLog(t, %[1]q)", name)
			return nil
		},
	}
}

// As returns a client that is signed in as a user.
func (s *Server) As(user string) Client {
	return s.With("Authorization", "Bearer "+s.Env.Keys.Session(user, time.Now()).Token)
}

// Eventually waits until done returns true. What says in the failure what was awaited.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting: %s", what)
		}
	}
}
