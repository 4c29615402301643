// Package like is the service that knows who likes which chirp. It is the smallest, so read it first.
//
// It reads no other log. It doesn't know which chirps exist, and it learns that a liker follows the
// author from a token that the client brings, so it works while all the others are down.
package like

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/like/likeapi"
)

// Needs is all that the service is given.
type Needs struct {
	Store      eventstore.Store
	Partitions int
	Keys       *token.Keys

	// WrapPermit, if set, stands in front of the service's own.
	WrapPermit func(own Permit) Permit
}

// A Permit fails unless the liker follows the author, or is the author.
type Permit func(r *http.Request, liker, author string) error

type service struct {
	keys   *token.Keys
	permit Permit
	likes  *eventstore.Entities[likes]
	likers likers
}

// Open opens the service's log and returns what there is to run.
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	log, err := eventstore.OpenLog(ctx, needs.Store, eventstore.LogConfig{Name: likeapi.Log, Partitions: needs.Partitions})
	if err != nil {
		return nil, err
	}
	s := &service{
		keys:   needs.Keys,
		likes:  eventstore.NewEntities(log, entity),
		likers: newLikers(needs.Store, log),
	}
	if s.permit = s.ownPermit; needs.WrapPermit != nil {
		s.permit = needs.WrapPermit(s.permit)
	}
	return &member.Service{Routes: s.routes(), Log: log, Consumers: []*eventstore.Consumer{s.likers.consumer}}, nil
}
