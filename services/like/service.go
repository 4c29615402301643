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
	Permit     Permit
}

// A Permit fails unless the liker follows the author, or is the author.
type Permit func(r *http.Request, liker, author string) error

// ByToken is the Permit that asks nobody: the client brings the proof.
func ByToken(keys *token.Keys) Permit {
	return func(r *http.Request, liker, author string) error {
		if liker == author {
			return nil
		}
		return keys.CheckFriend(r.Header.Get("Friend-Token"), liker, author)
	}
}

type service struct {
	keys   *token.Keys
	permit Permit
	chirps *eventstore.Entities[likes]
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
		permit: needs.Permit,
		chirps: eventstore.NewEntities(log, entity),
		likers: newLikers(needs.Store, log),
	}
	return &member.Service{Routes: s.routes(), Log: log, Consumers: []*eventstore.Consumer{s.likers.consumer}}, nil
}
