package friend

import (
	"context"
	"errors"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// erasures is the projection of which accounts are being erased, and which have been. One that is erased
// a second time is in both lists meanwhile.
type erasures struct {
	projection *eventstore.Consumer
	table      *eventstore.Table[bool] // state, user
	avoiders   *eventstore.Table[bool] // user, someone who has blocked or muted them
}

func newErasures(store eventstore.Store, log eventstore.Source) erasures {
	c := eventstore.NewProjection(store, "erasures", log)
	table := eventstore.NewTable[bool](c, "erasures")

	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.AccountStateChanged) error {
		switch e.State {
		case friendapi.Erasing:
			return table.Put(b, string(e.State), e.UserID, true)
		case friendapi.Erased:
			return errors.Join(table.Put(b, string(e.State), e.UserID, true), table.Delete(b, string(friendapi.Erasing), e.UserID))
		default:
			return nil
		}
	})
	return erasures{c, table, newAvoiders(c)}
}
