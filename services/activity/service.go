// Package activity is the service that shows each user their feed and their notifications.
//
// It reads the logs of friend, chirp and like, and keeps its own copy of all that a feed needs: follows,
// names, blocks, chirps and counts. So the feed can be read while every other service is down.
package activity

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

type service struct {
	env           *kit.Env
	inboxes       *eventstore.Entities[inbox]
	people        people
	accounts      *accounts.Directory
	timelines     *timeline.Timelines
	notifications notifications
	feed          feedReader

	// Open sockets subscribe to these.
	updates live.Hub[live.Frame]
	follows live.Hub[time.Time] // by user, when their follows changed
}

// New opens the service's log and returns what there is to run.
func New(ctx context.Context, env *kit.Env) (*kit.Service, error) { return new(service).open(ctx, env) }

func (s *service) open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	s.env, s.feed = env, s.readFeed
	s.inboxes = eventstore.NewEntities(log, entity)
	s.people = newPeople(env.Store, env.Stream(friendapi.Log))
	s.accounts = accounts.New(env.Store, env.Stream(friendapi.Log))
	s.timelines = timeline.New(env.Store, env.Stream(chirpapi.Log), env.Stream(likeapi.Log))
	s.timelines.Names, s.timelines.Accounts = s.people.namesOf, s.accounts
	s.notifications = newNotifications(env.Store, log, s.timelines, s.people)
	s.listenForChanges()

	projections := s.accounts.And(s.people.projection, s.timelines.Chirps, s.timelines.Counts, s.notifications.projection)
	service := &kit.Service{Routes: s.routes(), Log: log, Consumers: append(projections, newNotifiers(env, s.inboxes, s.accounts)...)}
	erasure.Join(env, service, s.inboxes, nil) // Its own log has only ids. All its text is copied from other logs.
	return service, nil
}
