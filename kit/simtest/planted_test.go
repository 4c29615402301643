package simtest_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/sim"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/simtest"
)

// forgetful is tally with a bug: its command has no id.
func forgetful(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	tallies, routes := eventstore.NewEntities(log, entity), kit.NewRouter()
	routes.Post("/api/tally/{id}", func(w http.ResponseWriter, r *http.Request) error {
		if _, err := eventstore.Execute(r.Context(), tallies, eventstore.Command{Key: r.PathValue("id")}, addOne); err != nil {
			return err
		}
		return kit.NoContent(w)
	})
	routes.Get("/api/tally/{id}", func(w http.ResponseWriter, r *http.Request) error {
		sum, err := eventstore.Read(r.Context(), tallies, r.PathValue("id"), func(sum int) int { return sum })
		if err != nil {
			return err
		}
		return kit.JSON(w, http.StatusOK, sum)
	})
	return &kit.Service{Routes: routes, Log: log}, nil
}

// Whether a fault makes a client repeat a write that has happened is up to chance, so it tries seeds until one does.
func TestCatchesARetryThatCountsTwice(t *testing.T) {
	buggy := tally
	buggy.Open = forgetful
	for seed := uint64(1); seed < 100; seed += 2 {
		if violations := sim.Run(t, simtest.ConfigOf(buggy, seed), t.TempDir()).Violations(); strings.Contains(violations, "and the sum is") {
			t.Logf("seed %d: %s", seed, violations)
			return
		}
	}
	t.Fatal("no seed caught it")
}
