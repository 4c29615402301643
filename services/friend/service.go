// Package friend is the service that knows users: their passwords, their profiles and whom they follow.
//
// It reads no other log. What other services need to know while they answer a request, it signs and
// gives to the client to carry: who is signed in, and who follows whom.
package friend

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/limit"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// Needs is all that the service is given.
type Needs struct {
	Store      eventstore.Store
	Partitions int
	Keys       *token.Keys
}

type service struct {
	keys      *token.Keys
	users     *eventstore.Entities[user]
	followers followers
	hasher    *hasher
	failures  *limit.Buckets
}

// Open opens the service's log and returns what there is to run.
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	log, err := eventstore.OpenLog(ctx, needs.Store, eventstore.LogConfig{Name: friendapi.Log, Partitions: needs.Partitions})
	if err != nil {
		return nil, err
	}
	s := &service{
		keys:      needs.Keys,
		users:     eventstore.NewEntities(log, entity),
		followers: newFollowers(needs.Store, log),
		hasher:    newHasher(),
		failures:  limit.New("failed sign-ins", 0.1, 10),
	}
	return &member.Service{Routes: s.routes(), Log: log, Consumers: []*eventstore.Consumer{s.followers.consumer}}, nil
}
