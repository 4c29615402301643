package faults_test

import (
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/apitest"
	"github.com/chirper/chirper/internal/systemtest"
	"github.com/chirper/chirper/internal/testenv"
)

// Every process is killed while writes are in flight. On SQLite, the services are the database.
func TestGuaranteeDurable(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		traffic := system.Traffic(t)
		for _, part := range append([]string{"gateway"}, services...) {
			kill(t, system, part)()
			traffic.Flow(t)
		}
		if failed := system.Audit(t, traffic); len(failed) == 0 {
			t.Error("no request met a kill")
		}
	})
}

// One service also starts while the database is away, and the others must not need a restart.
func TestGuaranteeDurableWhenCassandraIsKilled(t *testing.T) {
	system := systems.On(t, "cassandra")
	s, traffic := newScene(t, system), system.Traffic(t)
	chirp := system.Part(t, "chirp", 1)
	start := kill(t, system, "cassandra")

	testenv.Eventually(t, "the service says why it is not ready", func() bool {
		answer := apitest.New("http://"+chirp.Addr).Do("GET", "/readyz", nil)
		return answer.Status == 503 && strings.Contains(string(answer.Body), "Cassandra is unavailable")
	})
	apitest.New("http://"+chirp.Addr).Do("GET", "/healthz", nil).Want(t, 200)
	s.wren.Do("POST", "/api/chirps/"+s.wren.ID, JSON{"message": "refused"}).WantProblem(t, 503, "unavailable")

	system.MustRun(t, "kill", "like")
	starting := systemtest.Spawn(t, system.Command("start", "like"))
	if _, err := system.AwaitLog(`like +.*waiting for the database`); err != nil {
		t.Fatal(err)
	}
	_ = starting.Stop()

	start()
	system.AwaitWhole(t)
	system.Audit(t, traffic)
	s.wantTwoLikesEverywhere(t)
	if now := system.Part(t, "chirp", 1); now.PID != chirp.PID {
		t.Errorf("the chirp service was restarted: %+v, then %+v", chirp, now)
	}
}

func TestGuaranteeOnceAcrossACrash(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		s := newScene(t, system)
		post := func() apitest.Answer {
			return s.finch.With("Idempotency-Key", "k").Insist(t, "POST", "/api/chirps/"+s.finch.ID, JSON{"message": "once"}).Want(t, 201)
		}
		first := post()
		kill(t, system, "chirp")()
		wantContains(t, string(post().Body), string(first.Body))
		if feed := s.finch.Feed(t); len(feed) != 2 {
			t.Errorf("the feed is %q", apitest.Messages(feed))
		}
	})
}
