// Package erasure lets a service take part in the saga that deletes an account.
//
// The friend service runs the saga. It writes a request to its log, each participant does the work and writes
// the answer to its own, and the account is erased when all have. A service joins in its open function:
//
//	erasure.Join(env, service, s.lists, func(ctx context.Context, user string) error {
//		return erasure.Execute(ctx, s.lists, user, forget)
//	})
//
// From the first time that it runs, every erasure waits for it, also while it is down.
package erasure

import (
	"context"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// settle is how long an ended token may still work, and how far behind a cached table may be. A write that
// comes later than that is one that [Undo] knows to be late.
const settle = 2 * time.Second

// A Participant is a service that has joined.
type Participant[S any] struct {
	env      *kit.Env
	service  *kit.Service
	entities *eventstore.Entities[S]
	erase    func(ctx context.Context, user string) error
	requests *requests
	undo     *eventstore.Consumer
}

// Join adds to a service what it needs to take part. Its entity must list [friendapi.DataErased] among its
// events, and Apply must pass over that.
//
// Erase removes what the service's own log holds of a user, and may be nil if that is nothing. It is called
// more than once, until it succeeds, and may take as long as it needs. The service's projections of its own
// log have caught up before each call. Copies from other logs need no code here: the answer waits until the
// projections have read the events on which they drop those.
//
// A service that is given no stream of friend's log does not join.
func Join[S any](env *kit.Env, service *kit.Service, entities *eventstore.Entities[S], erase func(ctx context.Context, user string) error) *Participant[S] {
	var friendLog eventstore.Source
	if service.Log.Name() == friendapi.Log {
		friendLog = service.Log
	} else if env.Stream != nil {
		friendLog = env.Stream(friendapi.Log)
	}
	if friendLog == nil {
		return nil
	}
	name := service.Log.Name()
	p := &Participant[S]{env: env, service: service, entities: entities, erase: erase, requests: newRequests(env.Store, friendLog, name)}
	service.Consumers = append(service.Consumers, p.requests.projection)
	service.Tasks = append(service.Tasks, func(ctx context.Context) { p.requests.serve(ctx, service.Log.Owns, p.answer) })
	service.Notice = notice{Participant: name}.String
	return p
}

// answer erases in both steps, because a service that joins late is asked only for the second.
func (p *Participant[S]) answer(ctx context.Context, request friendapi.ErasureRequested) error {
	if request.Step == friendapi.Originals && !kit.Sleep(ctx, settle) {
		return ctx.Err()
	}
	own := p.service.Log.Name()
	for _, projection := range p.projectionsOf(own, friendapi.Log) {
		if err := projection.CatchUp(ctx); err != nil {
			return err
		}
	}
	if p.erase != nil {
		if err := p.requests.inTurn(ctx, func() error { return p.erase(ctx, request.UserID) }); err != nil {
			return err
		}
	}
	if err := eventstore.AwaitErasure(ctx, p.service.Log, p.projectionsOf(append([]string{own}, request.Logs...)...)...); err != nil {
		return err
	}
	return Execute(ctx, p.entities, request.UserID, func(S) (bool, []eventstore.Payload, error) {
		return true, []eventstore.Payload{answerTo(request)}, nil
	})
}

func (p *Participant[S]) projectionsOf(logs ...string) []*eventstore.Consumer {
	return slices.DeleteFunc(slices.Clone(p.service.Consumers), func(c *eventstore.Consumer) bool {
		return c.IsReactor() || !slices.Contains(logs, c.Source().Name())
	})
}

// Undo deals with a write that was in flight while its user was erased. For each event of one type in the
// service's own log, compensate tells whose it is, and gives a decision that takes it back. If that user is
// erased or being erased, a reactor runs the decision on the event's entity, perhaps more than once.
func Undo[S, A any, P eventstore.Payload](p *Participant[S], compensate func(key string, event P) (user string, undo eventstore.Decision[S, A])) {
	if p == nil {
		return
	}
	if p.undo == nil {
		p.undo = eventstore.NewReactor(p.env.Store, "undo-late-writes", p.service.Log).Idempotent().Linger(linger)
		p.service.Consumers = append(p.service.Consumers, p.undo)
	}
	eventstore.On(p.undo, func(ctx context.Context, b *eventstore.Batch, e P) error {
		user, undo := compensate(b.Event.Key, e)
		erased, err := p.requests.erased.Lookup(ctx, user)
		if err != nil || len(erased) == 0 || b.Event.Erased {
			return err
		}
		return eventstore.Tell(ctx, b, p.entities, eventstore.Command{Key: b.Event.Key}, undo)
	})
}

// Execute runs a decision on an entity, for an erase function. The decision must change nothing the second time.
func Execute[S, A any](ctx context.Context, entities *eventstore.Entities[S], key string, decide eventstore.Decision[S, A]) error {
	_, err := eventstore.Execute(ctx, entities, eventstore.Command{Key: key}, decide)
	return err
}
