package search

import (
	"context"
	"crypto/rand"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/member"
)

// Needs is what [Open] takes.
//
// Deprecated: Use kit.Env.
type Needs struct {
	File                string // of the index; created if absent
	FriendLog, ChirpLog eventstore.Source
}

// Open opens the service for package member. It has no key to check tokens with, so it takes every reader as signed out.
//
// Deprecated: Use [New].
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	s := &service{env: &kit.Env{Name: Name, Keys: kit.NewKeys([]byte(rand.Text()))}}
	return member.FromKit(s.open(ctx, needs.File, needs.FriendLog, needs.ChirpLog))
}
