package simtest_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/simtest"
)

// Added is the one event of the service tally, which keeps a sum for each user.
type Added struct{ Sum int }

func (Added) EventType() string { return "Added" }

var entity = eventstore.Entity[int]{
	Events: []eventstore.Payload{Added{}},
	Apply:  func(_ int, e eventstore.Payload) int { return e.(Added).Sum },
}

func addOne(sum int) (int, []eventstore.Payload, error) {
	return sum + 1, []eventstore.Payload{Added{sum + 1}}, nil
}

func open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	tallies, projection := eventstore.NewEntities(log, entity), eventstore.NewProjection(env.Store, "sums", log)
	sums := eventstore.NewTable[int](projection, "sums")
	eventstore.On(projection, func(_ context.Context, b *eventstore.Batch, e Added) error {
		return sums.Put(b, b.Event.Key, "", e.Sum)
	})
	routes := kit.NewRouter()
	routes.Post("/api/tally/{id}", func(w http.ResponseWriter, r *http.Request) error {
		id, err := env.Self(r, "id")
		if err != nil {
			return err
		}
		if _, err := kit.Execute(w, r, tallies, kit.Write{Actor: id, Entity: id, Request: []any{"add"}}, addOne); err != nil {
			return err
		}
		return kit.NoContent(w)
	})
	routes.With(kit.After(projection)).Get("/api/tally/{id}", func(w http.ResponseWriter, r *http.Request) error {
		sum, _, err := sums.Find(r.Context(), r.PathValue("id"), "")
		if err != nil {
			return err
		}
		return kit.JSON(w, http.StatusOK, sum)
	})
	return &kit.Service{Routes: routes, Log: log, Consumers: []*eventstore.Consumer{projection}}, nil
}

var tally = simtest.Service{
	Name: "tally", Open: open, Day: 3 * time.Second,
	Act: func(ctx context.Context, u *simtest.User) error {
		added, _ := u.Memory.(int)
		u.Memory = added + 1
		return u.Do(ctx, "POST", "/api/tally/"+u.ID, nil, nil)
	},
	Check: func(ctx context.Context, u *simtest.User) error {
		var sum int
		if err := u.Do(ctx, "GET", "/api/tally/"+u.ID, nil, &sum); err != nil || sum == u.Memory {
			return err
		}
		return fmt.Errorf("added %d, and the sum is %d", u.Memory, sum)
	},
}

func TestEachAdditionCountsOnce(t *testing.T) { simtest.Run(t, tally, 1) }
