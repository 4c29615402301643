// Package chirp is the service that knows what everyone has posted, reposted or scheduled.
//
// It shows each chirp with its number of likes, yet never asks the like service: it reads that
// service's log and keeps the counts itself. With like down, it shows the last that it heard. It
// knows of blocks and hidden accounts from the friend service's log, in the same way.
package chirp

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

type service struct {
	env       *kit.Env
	chirps    *eventstore.Entities[chirp]
	accounts  *accounts.Directory
	timelines *timeline.Timelines
	scheduled *eventstore.Table[[]string]  // author
	signUps   *eventstore.Table[time.Time] // user
	fill      func(ctx context.Context, reader string, chirps []timeline.Chirp) error
}

// New opens the service's log and returns what there is to run.
func New(ctx context.Context, env *kit.Env) (*kit.Service, error) { return new(service).open(ctx, env) }

func (s *service) open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	s.timelines = timeline.New(env.Store, log, env.Stream(likeapi.Log))
	s.accounts = accounts.New(env.Store, env.Stream(friendapi.Log))
	s.timelines.Accounts = s.accounts
	s.scheduled, s.signUps = newScheduled(s.timelines.Chirps), newSignUps(s.accounts)
	s.chirps = eventstore.NewEntities(log, withPostTimer(entity, s.accounts))
	s.env, s.fill = env, s.timelines.Fill
	service := &kit.Service{Routes: s.routes(), Log: log, Consumers: s.accounts.And(s.timelines.Chirps, s.timelines.Counts)}
	s.joinErasure(service)
	return service, nil
}
