package friend

import (
	"context"
	"errors"
	"strconv"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// followers is the read model of who follows each user.
type followers struct {
	consumer *eventstore.Consumer
	table    *eventstore.Table[bool] // user, follower

	// A user's followers are in every partition, and a row may be fed by only one. So there is a
	// total for each partition, and they are added up when read.
	totals *eventstore.Table[int] // user, partition
}

func newFollowers(store eventstore.Store, log eventstore.Source) followers {
	c := eventstore.NewConsumer(store, "followers", log)
	f := followers{c, eventstore.NewTable[bool](c, "followers"), eventstore.NewTable[int](c, "follower_totals")}

	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e friendapi.FriendAdded) error {
		return errors.Join(f.table.Put(b, e.FriendID, e.UserID, true), f.add(ctx, b, e.FriendID, +1))
	})
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e friendapi.FriendRemoved) error {
		return errors.Join(f.table.Delete(b, e.FriendID, e.UserID), f.add(ctx, b, e.FriendID, -1))
	})
	return f
}

func (f followers) add(ctx context.Context, b *eventstore.Batch, id string, change int) error {
	return f.totals.Update(ctx, b, id, strconv.Itoa(b.Event.Partition), func(total int) int { return total + change })
}

func (f followers) count(ctx context.Context, id string) (count int, err error) {
	totals, err := f.totals.Scan(ctx, id, eventstore.Range{Limit: eventstore.MaxPartitions})
	for _, total := range totals {
		count += total.Value
	}
	return count, err
}
