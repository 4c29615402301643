package friend

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// joinErasure makes the service a participant in its own saga, like any other.
func (s *service) joinErasure(service *kit.Service) {
	p := erasure.Join(s.env, service, s.users, s.erase)
	erasure.Undo(p, func(_ string, e friendapi.FriendAdded) (string, eventstore.Decision[user, bool]) {
		return e.FriendID, unfollow(e.UserID, e.FriendID)
	})
	undoLateBlocks(p)
}

func (s *service) erase(ctx context.Context, id string) error {
	if err := erasure.Execute(ctx, s.users, id, forget); err != nil {
		return err
	}
	if err := s.eraseFromLists(ctx, id); err != nil {
		return err
	}
	return erasure.Each(ctx, s.followers.table, id, func(ctx context.Context, follower eventstore.Entry[bool]) error {
		return erasure.Execute(ctx, s.users, follower.Sort, unfollow(follower.Sort, id))
	})
}

// forget takes back all that the user's entity has said. The ordinary events make read models drop their
// copies, and the last one redacts the log.
func forget(u user) (bool, []eventstore.Payload, error) {
	if !u.isGone() || u.Standing.Forgotten {
		return false, nil, nil
	}
	events := u.dropBlocks()
	for _, friend := range u.Friends {
		events = append(events, friendapi.FriendRemoved{UserID: u.UserID, FriendID: friend})
	}
	events = append(events, u.dropAvatar()...)
	return true, append(events, friendapi.ProfileChanged{UserID: u.UserID}, friendapi.UserErased{UserID: u.UserID}), nil
}
