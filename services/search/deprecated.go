package search

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/member"
)

// Needs is what [Open] takes.
//
// Deprecated: Use kit.Env.
type Needs struct {
	File                string // of the index; created if absent
	FriendLog, ChirpLog eventstore.Source
}

// Open opens the service for package member.
//
// Deprecated: Use [New].
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	return member.FromKit(open(ctx, needs.File, needs.FriendLog, needs.ChirpLog))
}
