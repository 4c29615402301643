package faults_test

import (
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
)

// Every process is killed while writes are in flight. On SQLite the services are the database;
// package replicas_test kills Cassandra.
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

func TestGuaranteeOnceAcrossACrash(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		s := newScene(t, system)
		post := func() apitest.Response {
			return s.finch.With("Idempotency-Key", "k").Retry(t, "POST", "/api/chirps/"+s.finch.ID, JSON{"message": "once"}).Want(t, 201)
		}
		first := post()
		kill(t, system, "chirp")()
		wantContains(t, string(post().Body), string(first.Body))
		if feed := s.finch.Feed(t); len(feed) != 2 {
			t.Errorf("the feed is %q", apitest.Messages(feed))
		}
	})
}
