package chirp

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// Needs is what [Open] takes.
//
// Deprecated: Use [kit.Env].
type Needs struct {
	Store      eventstore.Store
	Partitions int
	Keys       *kit.Keys
	LikeLog    eventstore.Source

	// WrapFill, if set, stands in front of the service's own in its GETs.
	WrapFill func(own Fill) Fill
}

// Open opens the service for package member. Without friend's log it knows of no block or hidden account.
//
// Deprecated: Use [New].
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	env := &kit.Env{Name: chirpapi.Log, Store: needs.Store, Partitions: needs.Partitions, Keys: needs.Keys}
	logs := map[string]eventstore.Source{likeapi.Log: needs.LikeLog}
	env.Stream = func(log string) eventstore.Source { return logs[log] }
	return member.FromKit(Wrapped(needs.WrapFill)(ctx, env))
}
