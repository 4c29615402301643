package saga_test

import (
	"context"
	"net/http/httptest"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/activity"
	"github.com/chirper/chirper/services/chirp"
	"github.com/chirper/chirper/services/friend"
	"github.com/chirper/chirper/services/like"
)

// A flock is the four services that have a log, in one process and with no gateway. So no token ever ends,
// and a test can send the write that was in flight.
type flock struct {
	friend, like, chirp, activity *kittest.Server
	operator                      kittest.Client
}

func startFlock(t testing.TB, open testenv.Opener) flock {
	servers, started := map[string]*kittest.Server{}, make(chan struct{})
	defer close(started)
	keys := kit.NewKeys([]byte("a secret for one test"))
	start := func(name string, service kit.OpenFunc) *kittest.Server {
		store := open(t, name)
		return kittest.Start(t, name, func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
			env.Store, env.Keys = store, keys
			env.Notices = func() ([]string, <-chan struct{}) { return nil, nil }
			env.Stream = func(log string) eventstore.Source {
				if name == "friend" { // It asks from a task, for logs that open after its own.
					<-started
				}
				return servers[log].Service.Log
			}
			return service(ctx, env)
		})
	}
	servers["friend"] = start("friend", friend.New)
	servers["like"] = start("like", like.New)
	servers["chirp"] = start("chirp", chirp.New)
	servers["activity"] = start("activity", activity.New)
	operator := httptest.NewServer(servers["friend"].Service.Operator)
	t.Cleanup(operator.Close)
	return flock{servers["friend"], servers["like"], servers["chirp"], servers["activity"], kittest.NewClient(t, operator.URL)}
}

func (f flock) catchUp(t testing.TB) {
	for _, server := range []*kittest.Server{f.friend, f.like, f.chirp, f.activity} {
		for _, consumer := range server.Service.Consumers {
			if err := consumer.CatchUp(t.Context()); err != nil {
				t.Fatalf("%s: %v", consumer.Name(), err)
			}
		}
	}
}

func (f flock) isErased(user string) bool {
	var account struct{ State string }
	f.operator.Get("/api/operator/users/"+user, &account)
	return account.State == "erased"
}

// fill writes n commands to a service's log before that service starts, which is far quicker than its routes.
func fill(t testing.TB, store eventstore.Store, name string, n int, command func(i int) (key string, events []eventstore.Payload)) {
	log, err := eventstore.OpenLog(t.Context(), store, eventstore.LogConfig{Name: name})
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	_, types := command(0)
	entities := eventstore.NewEntities(log, eventstore.Entity[int]{Events: types, Apply: func(int, eventstore.Payload) int { return 0 }, Version: -1})
	var writes errgroup.Group
	writes.SetLimit(512)
	for i := range n {
		key, events := command(i)
		writes.Go(func() error {
			_, err := eventstore.Execute(t.Context(), entities, eventstore.Command{Key: key}, func(int) (int, []eventstore.Payload, error) { return 0, events, nil })
			return err
		})
	}
	if err := writes.Wait(); err != nil {
		t.Fatal(err)
	}
}
