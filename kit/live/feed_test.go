package live

import (
	"context"
	"net/http"
	"slices"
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
		routes.Get("/{poll}", func(w http.ResponseWriter, r *http.Request) error {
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
		socket := s.Dial("/owls")
		<-read
		log.Given("owls", slices.Repeat(eventtest.Events{voted{5}}, changes)...)
		close(resume)
		want(t, socket, result{"snapshot", 0}, then)
	}
}
