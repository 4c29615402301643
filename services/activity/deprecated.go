package activity

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// Needs is what [Open] takes.
//
// Deprecated: Use [kit.Env].
type Needs struct {
	Store                        eventstore.Store
	Partitions                   int
	Keys                         *kit.Keys
	FriendLog, ChirpLog, LikeLog eventstore.Source

	// WrapFeed, if set, stands in front of the service's own in its GET.
	WrapFeed func(own Feed) Feed
}

// Open opens the service for package member.
//
// Deprecated: Use [New].
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	env := &kit.Env{Name: activityapi.Log, Store: needs.Store, Partitions: needs.Partitions, Keys: needs.Keys}
	logs := map[string]eventstore.Source{friendapi.Log: needs.FriendLog, chirpapi.Log: needs.ChirpLog, likeapi.Log: needs.LikeLog}
	env.Stream = func(log string) eventstore.Source { return logs[log] }
	return member.FromKit(Wrapped(needs.WrapFeed)(ctx, env))
}
