package erasure_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// answers is the state of a user in the service under test: the steps that it has answered.
type answers []friendapi.Step

var entity = eventstore.Entity[answers]{
	Events: eventtest.Events{friendapi.DataErased{}},
	Apply:  func(a answers, e eventstore.Payload) answers { return append(a, e.(friendapi.DataErased).Step) },
}

// A rig is a participant that copies from the chirp log, on simulated time.
type rig struct {
	*testing.T
	friendLog, chirpLog *eventtest.Log
	env                 *kit.Env
	service             *kit.Service
	entities            *eventstore.Entities[answers]
	copies              *eventstore.Consumer
}

func simulate(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, friendLog: eventtest.NewLog(t, friendapi.Log), chirpLog: eventtest.NewLog(t, "chirp")}
		r.env = &kit.Env{Name: "notes", Instance: 2, Store: memory.New(), Stream: func(string) eventstore.Source { return r.friendLog }}
		log, err := r.env.OpenLog(t.Context())
		r.check(err)
		t.Cleanup(log.Close)
		r.entities, r.copies = eventstore.NewEntities(log, entity), eventstore.NewProjection(r.env.Store, "copies", r.chirpLog)
		eventstore.NewTable[bool](r.copies, "copies")
		r.service = &kit.Service{Log: log, Consumers: []*eventstore.Consumer{r.copies}}
		test(r)
	})
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) run() {
	var work sync.WaitGroup
	r.Cleanup(work.Wait)
	for _, c := range r.service.Consumers {
		r.check(c.CreateTables(r.Context()))
		work.Go(func() { c.Run(r.Context(), nil) })
	}
	for _, task := range r.service.Tasks {
		work.Go(func() { task(r.Context()) })
	}
}

func (r *rig) request(user string, step friendapi.Step, logs ...string) {
	r.friendLog.Given(user, friendapi.ErasureRequested{UserID: user, Step: step, RequestedAt: time.Now(), Logs: logs})
}

// want lets half a minute pass first, so an answer that is missing is one that doesn't come.
func (r *rig) want(user string, want ...friendapi.Step) {
	r.Helper()
	time.Sleep(30 * time.Second)
	got, err := eventstore.Read(r.Context(), r.entities, user, slices.Clone[answers])
	if err != nil || !slices.Equal(got, want) {
		r.Errorf("the answers for %s are %v, %v; want %v", user, got, err, want)
	}
}

func TestTheLastAnswerWaitsForTheCopies(t *testing.T) {
	simulate(t, func(r *rig) {
		erasure.Join(r.env, r.service, r.entities, nil)
		r.run()
		r.check(r.copies.Pause(r.Context()))
		time.Sleep(5 * time.Second)
		r.chirpLog.Given("wren", friendapi.DataErased{})

		r.request("wren", friendapi.Originals)
		r.want("wren", friendapi.Originals)
		r.request("wren", friendapi.Copies, "chirp")
		r.want("wren", friendapi.Originals)
		r.check(r.copies.Resume(r.Context()))
		r.want("wren", friendapi.Originals, friendapi.Copies)
	})
}

func TestOneAccountHoldsUpNoOther(t *testing.T) {
	simulate(t, func(r *rig) {
		fixed := time.Now().Add(70 * time.Second)
		erasure.Join(r.env, r.service, r.entities, func(ctx context.Context, user string) error {
			if user == "endless" {
				<-ctx.Done()
			} else if user == "failing" && time.Now().Before(fixed) {
				return errors.New("a fault")
			}
			return ctx.Err()
		})
		r.run()
		for _, user := range []string{"endless", "failing", "wren"} {
			r.request(user, friendapi.Originals)
		}
		r.want("wren", friendapi.Originals)
		r.want("failing")
		r.want("failing", friendapi.Originals)
		r.want("endless")
	})
}

func TestTheNextOwnerTakesARequestOver(t *testing.T) {
	simulate(t, func(r *rig) {
		erasure.Join(r.env, r.service, r.entities, nil)
		r.service.Log.Own(func(int) bool { return false })
		r.run()
		r.request("wren", friendapi.Originals)
		r.want("wren")
		r.service.Log.Own(func(int) bool { return true })
		r.want("wren", friendapi.Originals)
	})
}

func TestAnInstanceWithoutALogRepeatsItsAnswerUntilItIsHeard(t *testing.T) {
	simulate(t, func(r *rig) {
		erasure.JoinWithoutLog(r.env, r.service, func(context.Context, friendapi.ErasureRequested) error { return nil })
		r.env.Notices = func() ([]string, <-chan struct{}) { return []string{r.service.Notice()}, nil }
		r.run()
		wantInHeartbeats := func(want int) {
			r.Helper()
			time.Sleep(30 * time.Second)
			running, _ := erasure.Running(r.env)
			if answers, runs := running["notes-2"]; !runs || len(answers) != want {
				r.Errorf("the heartbeats say %v; want %d answers", running, want)
			}
		}
		r.request("wren", friendapi.Originals)
		r.friendLog.Given("wren", friendapi.ErasureConfirmed{UserID: "wren", Participant: "notes-1"})
		wantInHeartbeats(1)
		r.friendLog.Given("wren", friendapi.ErasureConfirmed{UserID: "wren", Participant: "notes-2"})
		wantInHeartbeats(0)
	})
}
