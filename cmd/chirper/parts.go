package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/naive"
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
	"github.com/chirper/chirper/services/presence"
	"github.com/chirper/chirper/services/search"
)

var (
	// logNames are also the names of the services that own the logs.
	logNames = []string{friendapi.Log, chirpapi.Log, likeapi.Log, activityapi.Log}

	serviceNames = slices.Concat(logNames, []string{presence.Name, search.Name})
)

// A kit is what one process has to give to its service.
type kit struct {
	member           *member.Member
	keys             *token.Keys
	store            eventstore.Store // the service's own; nil unless it has a log
	partitions       int
	searchFile       string
	presenceInterval time.Duration
}

// open is the wiring. A service gets its own store and the streams that it reads, and no client of
// another. The naive calls are the exception, and do nothing until "chirper set mode sync".
func (k kit) open(ctx context.Context, name string, stream func(log string) eventstore.Source) (*member.Service, error) {
	calls := naive.Calls{Service: name, Member: k.member}
	switch name {
	case friendapi.Log:
		return friend.Open(ctx, friend.Needs{Store: k.store, Partitions: k.partitions, Keys: k.keys})
	case likeapi.Log:
		return like.Open(ctx, like.Needs{Store: k.store, Partitions: k.partitions, Keys: k.keys, WrapPermit: calls.Permit})
	case chirpapi.Log:
		return chirp.Open(ctx, chirp.Needs{
			Store: k.store, Partitions: k.partitions, Keys: k.keys, WrapFill: calls.Fill,
			LikeLog: stream(likeapi.Log),
		})
	case activityapi.Log:
		return activity.Open(ctx, activity.Needs{
			Store: k.store, Partitions: k.partitions, Keys: k.keys, WrapFeed: calls.Feed,
			FriendLog: stream(friendapi.Log), ChirpLog: stream(chirpapi.Log), LikeLog: stream(likeapi.Log),
		})
	case search.Name:
		return search.Open(ctx, search.Needs{File: k.searchFile, FriendLog: stream(friendapi.Log), ChirpLog: stream(chirpapi.Log)})
	case presence.Name:
		peers := func() ([]string, <-chan struct{}) { return k.member.Instances(presence.Name) }
		return presence.Open(presence.Needs{Interval: k.presenceInterval, Keys: k.keys, Peers: peers}), nil
	}
	return nil, fmt.Errorf("there is no service %q", name)
}
