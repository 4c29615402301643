package activity

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// This file keeps hidden accounts, blocks and mutes out of open pages.

// ifHeard asks when the frame is sent, so it also holds back one that was waiting when a block came.
func (s *service) ifHeard(author string, f live.Frame) live.Frame {
	return func(ctx context.Context, reader string) ([]byte, error) {
		if screen, err := s.accounts.Screen(ctx, reader, author); err != nil || !screen.Hears(author) {
			return nil, err
		}
		return f(ctx, reader)
	}
}

// publishScreen has the pages that may now show too much or too little read their feeds afresh.
func (s *service) publishScreen(e eventstore.Event) {
	if changed, ok := live.As[friendapi.AccountStateChanged](e); ok {
		s.updates.PublishGap(changed.UserID)
	}
	if block, ok := live.As[friendapi.UserBlocked](e); ok {
		s.refresh(block.UserID, block.OtherID)
	}
	if unblock, ok := live.As[friendapi.UserUnblocked](e); ok {
		s.refresh(unblock.UserID, unblock.OtherID)
	}
	if mute, ok := live.As[friendapi.UserMuted](e); ok {
		s.refresh(mute.UserID) // A frame would tell the other.
	}
	if unmute, ok := live.As[friendapi.UserUnmuted](e); ok {
		s.refresh(unmute.UserID)
	}
}

func (s *service) refresh(users ...string) {
	for _, user := range users {
		s.updates.PublishGap(private(user))
	}
}
