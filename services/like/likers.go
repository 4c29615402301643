package like

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/like/likeapi"
)

// likers is the projection of who likes each chirp. The entity knows too, but can't be read a page
// at a time.
type likers struct {
	projection *eventstore.Consumer
	table      *eventstore.Table[bool] // chirp, liker
}

func newLikers(store eventstore.Store, log eventstore.Source) likers {
	c := eventstore.NewProjection(store, "likers", log)
	table := eventstore.NewTable[bool](c, "likers")

	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e likeapi.ChirpLiked) error {
		return table.Put(b, b.Event.Key, e.LikerID, true)
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e likeapi.ChirpUnliked) error {
		return table.Delete(b, b.Event.Key, e.LikerID)
	})
	return likers{c, table}
}
