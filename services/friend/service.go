// Package friend is the service that knows users: their passwords, their profiles and whom they follow.
//
// It reads no other log. What other services need to know while they handle a request, it signs and
// gives to the client to carry: who is signed in, and who follows whom.
package friend

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

type service struct {
	env       *kit.Env
	users     *eventstore.Entities[user]
	followers followers
	hasher    *hasher
	failures  *kit.Limiter
}

// New opens the service's log and returns what there is to run.
func New(ctx context.Context, env *kit.Env) (*kit.Service, error) { return new(service).open(ctx, env) }

func (s *service) open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	*s = service{
		env:       env,
		users:     eventstore.NewEntities(log, entity),
		followers: newFollowers(env.Store, log),
		hasher:    newHasher(),
		failures:  kit.NewLimiter("failed sign-ins", 0.1, 10),
	}
	return &kit.Service{Routes: s.routes(), Log: log, Consumers: []*eventstore.Consumer{s.followers.projection}}, nil
}
