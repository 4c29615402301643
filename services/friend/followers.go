package friend

import (
	"context"
	"errors"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// followers is the projection of who follows each user.
type followers struct {
	projection *eventstore.Consumer
	table      *eventstore.Table[bool] // user, follower
	totals     eventstore.Counter      // user. Their followers are in every partition.
}

func newFollowers(store eventstore.Store, log eventstore.Source) followers {
	c := eventstore.NewProjection(store, "followers", log)
	f := followers{c, eventstore.NewTable[bool](c, "followers"), eventstore.NewCounter(c, "follower_totals")}

	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e friendapi.FriendAdded) error {
		return errors.Join(f.table.Put(b, e.FriendID, e.UserID, true), f.totals.Add(ctx, b, e.FriendID, +1))
	})
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e friendapi.FriendRemoved) error {
		return errors.Join(f.table.Delete(b, e.FriendID, e.UserID), f.totals.Add(ctx, b, e.FriendID, -1))
	})
	return f
}

func (f followers) count(ctx context.Context, id string) (int, error) {
	totals, err := f.totals.Sums(ctx, id)
	return int(totals[id]), err
}

func (f followers) include(ctx context.Context, id, reader string) (bool, error) {
	if reader == "" || reader == id {
		return false, nil
	}
	_, found, err := f.table.Find(ctx, id, reader)
	return found, err
}
