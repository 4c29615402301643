package friend

import (
	"context"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// This file is a rule that spans two aggregates: nobody follows a user who blocks them. The block is in one
// user's entity and the follow in the other's, and no commit holds both. So a follow is checked first, which
// refuses nearly all, and a reactor takes back the few that raced a block.

// avoided is whom a user keeps away from. Both lists are sorted.
type avoided struct {
	Blocks []string `json:"blocks,omitempty"`
	Mutes  []string `json:"mutes,omitempty"`
}

func (a avoided) apply(event eventstore.Payload) avoided {
	switch e := event.(type) {
	case friendapi.UserBlocked:
		a.Blocks = inserted(a.Blocks, e.OtherID)
	case friendapi.UserUnblocked:
		a.Blocks = slices.DeleteFunc(a.Blocks, func(id string) bool { return id == e.OtherID })
	case friendapi.UserMuted:
		a.Mutes = inserted(a.Mutes, e.OtherID)
	case friendapi.UserUnmuted:
		a.Mutes = slices.DeleteFunc(a.Mutes, func(id string) bool { return id == e.OtherID })
	}
	return a
}

func inserted(sorted []string, id string) []string {
	i, _ := slices.BinarySearch(sorted, id)
	return slices.Insert(sorted, i, id)
}

// block also ends the blocker's own follow, which is in the same entity. Like the next three, it answers
// whether anything changed.
func block(id, other string, otherExists bool) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		if slices.Contains(u.Blocks, other) {
			return false, nil, nil
		} else if err := u.mayAdd(u.Blocks, other, otherExists); err != nil {
			return false, nil, err
		}
		_, unfollowed, err := unfollow(id, other)(u)
		return true, append(unfollowed, friendapi.UserBlocked{UserID: id, OtherID: other}), err
	}
}

func unblock(id, other string) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		if !slices.Contains(u.Blocks, other) {
			return false, nil, nil
		}
		return true, []eventstore.Payload{friendapi.UserUnblocked{UserID: id, OtherID: other}}, nil
	}
}

func mute(id, other string, otherExists bool) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		if slices.Contains(u.Mutes, other) {
			return false, nil, nil
		} else if err := u.mayAdd(u.Mutes, other, otherExists); err != nil {
			return false, nil, err
		}
		return true, []eventstore.Payload{friendapi.UserMuted{UserID: id, OtherID: other}}, nil
	}
}

func unmute(id, other string) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		if !slices.Contains(u.Mutes, other) {
			return false, nil, nil
		}
		return true, []eventstore.Payload{friendapi.UserUnmuted{UserID: id, OtherID: other}}, nil
	}
}

func (u user) mayAdd(list []string, other string, otherExists bool) error {
	switch {
	case u.UserID == "":
		return kit.NotFound.Reject("your account does not exist")
	case !u.isShown():
		return u.checkActive()
	case !otherExists:
		return noSuchUser(other)
	case len(list) >= text.MaxUsers:
		return kit.Invalid.Reject("the list has %d accounts, which is the limit", text.MaxUsers)
	}
	return nil
}

// dropBlocks returns the events that take back all of a user's blocks and mutes.
func (u user) dropBlocks() (events []eventstore.Payload) {
	for _, other := range u.Blocks {
		events = append(events, friendapi.UserUnblocked{UserID: u.UserID, OtherID: other})
	}
	for _, other := range u.Mutes {
		events = append(events, friendapi.UserUnmuted{UserID: u.UserID, OtherID: other})
	}
	return events
}

// unlessBlocked guards a follow. It is told whether the other blocks this user, which may be out of date.
func unlessBlocked(other string, otherBlocks bool, follow eventstore.Decision[user, bool]) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		if otherBlocks || slices.Contains(u.Blocks, other) {
			return false, nil, accounts.AcrossBlock(other)
		}
		return follow(u)
	}
}

func (s *service) blocks(ctx context.Context, id, other string) (bool, error) {
	return eventstore.Read(ctx, s.users, id, func(u user) bool { return slices.Contains(u.Blocks, other) })
}

// endBlockedFollows returns the reactor. It looks after each block and after each follow, so whichever
// of the two is committed second finds the first.
func (s *service) endBlockedFollows(log eventstore.Source) *eventstore.Consumer {
	c := eventstore.NewReactor(s.env.Store, "end-blocked-follows", log).Idempotent()
	enforce := func(ctx context.Context, b *eventstore.Batch, follower, friend string) error {
		if blocks, err := s.blocks(ctx, friend, follower); err != nil || !blocks {
			return err
		}
		return eventstore.Tell(ctx, b, s.users, eventstore.Command{Key: follower}, unfollow(follower, friend))
	}
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e friendapi.UserBlocked) error {
		return enforce(ctx, b, e.OtherID, e.UserID)
	})
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e friendapi.FriendAdded) error {
		return enforce(ctx, b, e.UserID, e.FriendID)
	})
	return c
}

// enforceNow does the reactor's work before a block is taken back. If the reactor is behind, it would
// find no block, and the follow would have outlasted it.
func (s *service) enforceNow(ctx context.Context, follower, friend string) error {
	blocks, err := s.blocks(ctx, friend, follower)
	if blocks {
		_, err = eventstore.Execute(ctx, s.users, eventstore.Command{Key: follower}, unfollow(follower, friend))
	}
	return err
}
