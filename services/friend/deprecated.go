package friend

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// Needs is what [Open] takes.
//
// Deprecated: Use [kit.Env].
type Needs struct {
	Store      eventstore.Store
	Partitions int
	Keys       *kit.Keys
}

// Open opens the service for package member.
//
// Deprecated: Use [New].
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	env := &kit.Env{Name: friendapi.Log, Store: needs.Store, Partitions: needs.Partitions, Keys: needs.Keys}
	return member.FromKit(New(ctx, env))
}
