// Package like is the service that knows who likes which chirp. It is the smallest, so read it first.
//
// It doesn't know which chirps exist, and it learns that a liker may like one from a token that the client
// brings. Of friend's log it keeps only who is blocked or hidden. So it works while all the others are down.
package like

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/services/friend/friendapi"
)

type service struct {
	env      *kit.Env
	likes    *eventstore.Entities[likes]
	likers   likers
	accounts *accounts.Directory
	permit   func(r *http.Request, liker, author string) error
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
	s.accounts = accounts.New(env.Store, env.Stream(friendapi.Log))
	service := &kit.Service{Routes: s.routes(), Log: log, Consumers: s.accounts.And(s.likers.projection)}
	s.joinErasure(service)
	return service, nil
}
