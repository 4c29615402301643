package like

import (
	"context"
	"errors"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// likers is the projection of who likes each chirp, and of what each user likes. The entity knows the
// first too, but can't be read a page at a time.
type likers struct {
	projection *eventstore.Consumer
	table      *eventstore.Table[bool] // chirp, liker
	byLiker    *eventstore.Table[bool] // liker, chirp
}

func newLikers(store eventstore.Store, log eventstore.Source) likers {
	c := eventstore.NewProjection(store, "likers", log)
	table, byLiker := eventstore.NewTable[bool](c, "likers"), eventstore.NewTable[bool](c, "likes_by_liker")

	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e likeapi.ChirpLiked) error {
		return errors.Join(table.Put(b, b.Event.Key, e.LikerID, true), byLiker.Put(b, e.LikerID, b.Event.Key, true))
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e likeapi.ChirpUnliked) error {
		return errors.Join(table.Delete(b, b.Event.Key, e.LikerID), byLiker.Delete(b, e.LikerID, b.Event.Key))
	})
	return likers{c, table, byLiker}
}

// listLikers leaves out those whom the reader may not see, and everyone if that is so of the author.
func (s *service) listLikers(w http.ResponseWriter, r *http.Request) error {
	author, uuid, err := kit.ChirpParams(r)
	if err != nil {
		return err
	}
	page, err := kit.ByID.Range(r)
	if err != nil {
		return err
	}
	reader, _ := s.env.User(r) // The list is public.
	if screen, err := s.accounts.Screen(r.Context(), reader, author); err != nil {
		return err
	} else if !screen.Sees(author) {
		return kit.Page(w, r, page, []string{}, "")
	}
	ids, last, err := s.accounts.PageOfIDs(r.Context(), reader, s.likers.table, chirpapi.Key(author, uuid), page)
	if err != nil {
		return err
	}
	return kit.Page(w, r, page, ids, last)
}
