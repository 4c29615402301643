package live

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
)

type voted struct{ Total int }

func (voted) EventType() string { return "Voted" }

type result struct {
	Kind  string
	Total int
}

// startPolls serves each poll's total. It calls afterRead between reading a snapshot and sending it.
func startPolls(t *testing.T, afterRead func()) (*eventtest.Log, *kittest.Server) {
	log := eventtest.NewLog(t, "polls")
	return log, kittest.Start(t, "results", func(_ context.Context, env *kit.Env) (*kit.Service, error) {
		projection := eventstore.NewProjection(env.Store, "totals", log)
		totals := eventstore.NewTable[int](projection, "totals")
		eventstore.On(projection, func(_ context.Context, b *eventstore.Batch, e voted) error {
			return totals.Put(b, b.Event.Key, "", e.Total)
		})

		feed := NewFeed(projection)
		On(feed, func(e eventstore.Event, v voted) (string, any) { return e.Key, result{"change", v.Total} })
		routes := kit.NewRouter()
		routes.Socket("/{poll}", func(w http.ResponseWriter, r *http.Request) error {
			poll := r.PathValue("poll")
			return feed.Serve(w, r, poll, func(ctx context.Context) (any, error) {
				rows, err := totals.Lookup(ctx, poll)
				afterRead()
				return result{"snapshot", rows[poll].Value}, err
			})
		})
		log.Run(projection)
		return &kit.Service{Routes: routes}, nil
	})
}

func want(t *testing.T, socket kittest.Socket, frames ...result) {
	t.Helper()
	for _, frame := range frames {
		var got result
		if socket.Receive(&got); got != frame {
			t.Fatalf("got %v; want %v", got, frame)
		}
	}
}

func TestASocketGetsASnapshotAndThenItsTopicsChanges(t *testing.T) {
	log, s := startPolls(t, func() {})
	log.Given("owls", voted{1})
	socket := s.Dial("/owls")
	want(t, socket, result{"snapshot", 1})

	log.Given("larks", voted{7})
	log.Given("owls", voted{2}, voted{3})
	want(t, socket, result{"change", 2}, result{"change", 3})
}

func TestWhatChangesDuringASnapshotComesAsFramesOrAsAnotherSnapshot(t *testing.T) {
	for changes, then := range map[int]result{1: {"change", 5}, maxQueued + 1: {"snapshot", 5}} {
		var held atomic.Bool
		read, resume := make(chan struct{}), make(chan struct{})
		log, s := startPolls(t, func() {
			if !held.Swap(true) {
				close(read)
				<-resume
			}
		})
		go func() {
			defer close(resume)
			<-read
			log.Given("owls", slices.Repeat(eventtest.Events{voted{5}}, changes)...)
		}()
		want(t, s.Dial("/owls"), result{"snapshot", 0}, then)
	}
}

// The handler is held up until a snapshot has found nothing.
func TestATopicThatWasJustCreatedIsFoundAndOneThatNeverWasIs404(t *testing.T) {
	var polls *eventstore.Entities[int]
	missed := make(chan struct{})
	release := sync.OnceFunc(func() { close(missed) })
	s := kittest.Start(t, "polls", func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		log, err := env.OpenLog(ctx)
		polls = eventstore.NewEntities(log, eventstore.Entity[int]{Events: eventtest.Events{voted{}}, Apply: func(n int, _ eventstore.Payload) int { return n }})
		projection := eventstore.NewProjection(env.Store, "totals", log)
		totals := eventstore.NewTable[int](projection, "totals")
		eventstore.On(projection, func(_ context.Context, b *eventstore.Batch, e voted) error {
			<-missed
			return totals.Put(b, b.Event.Key, "", e.Total)
		})
		feed, routes := NewFeed(projection), kit.NewRouter()
		routes.Socket("/{poll}", func(w http.ResponseWriter, r *http.Request) error {
			return feed.Serve(w, r, r.PathValue("poll"), func(ctx context.Context) (any, error) {
				total, found, err := totals.Find(ctx, r.PathValue("poll"), "")
				if release(); err == nil && !found {
					err = kit.NotFound.Errorf("there is no such poll")
				}
				return result{"snapshot", total}, err
			})
		})
		return &kit.Service{Routes: routes, Log: log, Consumers: []*eventstore.Consumer{projection}}, err
	})
	_, err := eventstore.Execute(t.Context(), polls, eventstore.Command{Key: "owls"}, func(int) (int, eventtest.Events, error) { return 0, eventtest.Events{voted{1}}, nil })
	if err != nil {
		t.Fatal(err)
	}
	want(t, s.Dial("/owls"), result{"snapshot", 1})
	s.Do("GET", "/larks", nil).WantProblem(http.StatusNotFound, "not_found")
}
