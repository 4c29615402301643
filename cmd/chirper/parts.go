package main

import (
	"context"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/naive"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/activity"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like"
	"github.com/chirper/chirper/services/like/likeapi"
)

var (
	// logNames are also the names of the services that own the logs.
	logNames = []string{friendapi.Log, chirpapi.Log, likeapi.Log, activityapi.Log}

	serviceNames = slices.Concat(logNames, extraNames)
)

// openService is the whole of the wiring. A service gets its own store and the streams that it reads,
// and so has no way to call another. The naive calls do nothing until "chirper set mode sync".
func openService(ctx context.Context, name string, m *member.Member, store eventstore.Store, partitions int, keys *token.Keys) (*member.Service, error) {
	calls := naive.Calls{Service: name, Member: m}
	switch name {
	case friendapi.Log:
		return friend.Open(ctx, friend.Needs{Store: store, Partitions: partitions, Keys: keys})
	case likeapi.Log:
		return like.Open(ctx, like.Needs{Store: store, Partitions: partitions, Keys: keys, Permit: calls.Permit(like.ByToken(keys))})
	case chirpapi.Log:
		return chirp.Open(ctx, chirp.Needs{Store: store, Partitions: partitions, Keys: keys, LikeLog: m.Stream(likeapi.Log), Fill: calls.Fill})
	default:
		return activity.Open(ctx, activity.Needs{
			Store: store, Partitions: partitions, Keys: keys, Feed: calls.Feed,
			FriendLog: m.Stream(friendapi.Log), ChirpLog: m.Stream(chirpapi.Log), LikeLog: m.Stream(likeapi.Log),
		})
	}
}
