// Package like is the service that knows who likes which chirp. It is the smallest, so read it first.
//
// It reads no other log. It doesn't know which chirps exist, and it learns that a liker follows the
// author from a token that the client brings, so it works while all the others are down.
package like

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

type service struct {
	env    *kit.Env
	likes  *eventstore.Entities[likes]
	likers likers
	permit func(r *http.Request, liker, author string) error
}

// New opens the service's log and returns what there is to run.
func New(ctx context.Context, env *kit.Env) (*kit.Service, error) { return new(service).open(ctx, env) }

func (s *service) open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	s.env, s.permit = env, s.checkFollower
	s.likes = eventstore.NewEntities(log, entity)
	s.likers = newLikers(env.Store, log)
	return &kit.Service{Routes: s.routes(), Log: log, Consumers: []*eventstore.Consumer{s.likers.projection}}, nil
}
