package friend

import (
	"context"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// This file takes an erased account off other people's lists of blocks and mutes.

// newAvoiders adds a table of who has ever blocked or muted each user. Only erasure reads it, to which one
// row too many does no harm.
func newAvoiders(c *eventstore.Consumer) *eventstore.Table[bool] {
	avoiders := eventstore.NewTable[bool](c, "avoiders")
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.UserBlocked) error {
		return avoiders.Put(b, e.OtherID, e.UserID, true)
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.UserMuted) error {
		return avoiders.Put(b, e.OtherID, e.UserID, true)
	})
	return avoiders
}

func (s *service) eraseFromLists(ctx context.Context, id string) error {
	return erasure.Each(ctx, s.erasures.avoiders, id, func(ctx context.Context, avoider eventstore.Entry[bool]) error {
		return erasure.Execute(ctx, s.users, avoider.Sort, func(u user) (bool, []eventstore.Payload, error) {
			_, unblocked, _ := unblock(u.UserID, id)(u) // Neither of the two refuses.
			_, unmuted, _ := unmute(u.UserID, id)(u)
			return true, slices.Concat(unblocked, unmuted), nil
		})
	})
}

func undoLateBlocks(p *erasure.Participant[user]) {
	erasure.Undo(p, func(_ string, e friendapi.UserBlocked) (string, eventstore.Decision[user, bool]) {
		return e.OtherID, unblock(e.UserID, e.OtherID)
	})
	erasure.Undo(p, func(_ string, e friendapi.UserMuted) (string, eventstore.Decision[user, bool]) {
		return e.OtherID, unmute(e.UserID, e.OtherID)
	})
}
