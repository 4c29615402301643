package erasure

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

const (
	openKey = "open"
	window  = 100 // requests that are in hand at once
	atOnce  = 4   // of those that send commands. More would fill a writer's queue.

	// Nearly all events are passed over, so that may as well be done in few batches.
	linger = 200 * time.Millisecond
)

// requests is a participant's to-do list: a projection of the requests to which the saga has not heard its
// answer. A task works through it. A reactor would not do, since a large account takes minutes, and all
// behind it in its partition would wait.
type requests struct {
	projection *eventstore.Consumer
	open       *eventstore.Table[friendapi.ErasureRequested] // openKey, user
	erased     *eventstore.Table[bool]                       // user, from their first request on
	changed    kit.Signal
	turns      *semaphore.Weighted
}

func newRequests(store eventstore.Store, friendLog eventstore.Source, participant string) *requests {
	c := eventstore.NewProjection(store, "erasure-requests", friendLog).Linger(linger)
	r := &requests{
		projection: c,
		open:       eventstore.NewTable[friendapi.ErasureRequested](c, "erasure_requests"),
		erased:     eventstore.NewTable[bool](c, "erased_users").Cached(4 << 20),
		turns:      semaphore.NewWeighted(atOnce),
	}
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.ErasureRequested) error {
		return errors.Join(r.open.Put(b, openKey, e.UserID, e), r.erased.Put(b, e.UserID, "", true))
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.ErasureConfirmed) error {
		if e.Participant != participant {
			return nil
		}
		return r.open.Delete(b, openKey, e.UserID)
	})
	c.Listen(func(change eventstore.Change) {
		if change.Gap || slices.ContainsFunc(change.Events, func(e eventstore.Event) bool { return strings.HasPrefix(e.Type, "Erasure") }) {
			r.changed.Notify()
		}
	})
	return r
}

type handler func(context.Context, friendapi.ErasureRequested) error

// serve answers each open request that this process owns, once. The context that answer gets ends when the
// request is confirmed, is replaced by a later one, or has another owner.
func (r *requests) serve(ctx context.Context, owns func(user string) bool, answer handler) {
	var working sync.WaitGroup
	defer working.Wait()
	inHand := map[friendapi.DataErased]context.CancelFunc{}
	for ctx.Err() == nil {
		changed := r.changed.Next()
		rows, err := r.open.Scan(ctx, openKey, eventstore.Range{Limit: window})
		wanted := map[friendapi.DataErased]bool{}
		for _, row := range rows {
			id := answerTo(row.Value)
			if wanted[id] = owns(id.UserID); wanted[id] && inHand[id] == nil {
				job, cancel := context.WithCancel(ctx)
				inHand[id] = cancel
				working.Go(func() { keepTrying(job, row.Value, answer) })
			}
		}
		for id, cancel := range inHand {
			if err == nil && !wanted[id] {
				cancel()
				delete(inHand, id)
			}
		}
		var again <-chan time.Time
		if err != nil || len(rows) > 0 { // Nothing announces a new owner.
			again = time.After(time.Second)
		}
		select {
		case <-changed:
		case <-again:
		case <-ctx.Done():
		}
	}
}

func keepTrying(ctx context.Context, request friendapi.ErasureRequested, answer handler) {
	var warned time.Time
	_ = kit.Retry(ctx, func(func()) error {
		err := answer(ctx, request)
		if err != nil && ctx.Err() == nil && time.Since(warned) > time.Minute {
			warned = time.Now()
			slog.Warn("an erasure is held up, and will be tried until it works", "user", request.UserID, "error", err)
		}
		return err
	})
}

func (r *requests) inTurn(ctx context.Context, work func() error) error {
	if err := r.turns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.turns.Release(1)
	return work()
}

func answerTo(request friendapi.ErasureRequested) friendapi.DataErased {
	return friendapi.DataErased{UserID: request.UserID, Step: request.Step, RequestedAt: request.RequestedAt.UTC()}
}
