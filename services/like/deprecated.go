package like

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/like/likeapi"
)

// Needs is what [Open] takes.
//
// Deprecated: Use [kit.Env].
type Needs struct {
	Store      eventstore.Store
	Partitions int
	Keys       *kit.Keys

	// WrapPermit, if set, stands in front of the service's own.
	WrapPermit func(own Permit) Permit
}

// Open opens the service for package member. Without friend's log it knows of no block or hidden account.
//
// Deprecated: Use [New].
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	env := &kit.Env{Name: likeapi.Log, Store: needs.Store, Partitions: needs.Partitions, Keys: needs.Keys}
	env.Stream = func(string) eventstore.Source { return nil }
	return member.FromKit(Wrapped(needs.WrapPermit)(ctx, env))
}
