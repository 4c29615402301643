// Package friend is the service that knows users: their passwords and sessions, their profiles, and whom they
// follow, block or mute. It also runs the saga that deletes an account.
//
// What other services need to know while they handle a request, it signs and gives to the client to
// carry: who is signed in, and who follows whom. It reads their logs for one thing only: to hear that
// they have erased an account.
package friend

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
)

type service struct {
	env       *kit.Env
	users     *eventstore.Entities[user]
	followers followers
	accounts  *accounts.Directory
	erasures  erasures
	roster    roster
	hasher    *hasher
	failures  *kit.Limiter
}

// New opens the service's log and returns what there is to run.
func New(ctx context.Context, env *kit.Env) (*kit.Service, error) { return new(service).open(ctx, env) }

// NewWithWeakHashes is [New] for a simulation, which would otherwise spend its time on passwords. Never give it
// a real one.
func NewWithWeakHashes(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	s := new(service)
	opened, err := s.open(ctx, env)
	if err == nil {
		s.hasher.cost = leastCost
		s.hasher.idle.Stop()
	}
	return opened, err
}

func (s *service) open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	*s = service{
		env:       env,
		users:     eventstore.NewEntities(log, entity),
		followers: newFollowers(env.Store, log),
		accounts:  accounts.New(env.Store, log),
		erasures:  newErasures(env.Store, log),
		roster:    roster{env},
		hasher:    newHasher(),
		failures:  kit.NewLimiter("failed sign-ins", 0.1, 10),
	}
	service := &kit.Service{
		Routes: s.routes(), Operator: s.operatorRoutes(), Log: log,
		Consumers: []*eventstore.Consumer{s.followers.projection, s.endBlockedFollows(log), s.accounts.Projection, s.erasures.projection},
		Tasks:     []func(context.Context){func(ctx context.Context) { s.hearParticipants(ctx, log) }},
	}
	s.joinErasure(service)
	return service, nil
}
