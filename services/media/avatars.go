package media

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/media/mediaapi"
)

const maxAvatars = 200 // in one request

// avatars is a read model of friend's log. With it, a page gets the avatars of all whom it shows in one
// request, and no other service has to carry them.
type avatars struct {
	projection *eventstore.Consumer
	pictures   *eventstore.Table[string] // user
}

func newAvatars(store eventstore.Store, friendLog eventstore.Source) avatars {
	c := eventstore.NewProjection(store, "avatars", friendLog)
	pictures := eventstore.NewTable[string](c, "avatars").Cached(8 << 20)
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.AvatarChanged) error {
		if e.PictureID == "" {
			return pictures.Delete(b, e.UserID, "")
		}
		return pictures.Put(b, e.UserID, "", e.PictureID)
	})
	return avatars{c, pictures}
}

func (s *service) listAvatars(w http.ResponseWriter, r *http.Request) error {
	users, err := kit.UserIDs(r, "users", maxAvatars)
	if err != nil {
		return err
	}
	pictures, err := s.avatars.pictures.Lookup(r.Context(), users...)
	if err != nil {
		return err
	}
	screen, err := s.accounts.Screen(r.Context(), "", users...)
	if err != nil {
		return err
	}
	type item struct {
		UserID    string `json:"userId"`
		AvatarURL string `json:"avatarUrl"`
	}
	items := []item{}
	for _, user := range users {
		if picture, has := pictures[user]; has && screen.Sees(user) {
			items = append(items, item{user, mediaapi.Ref{UserID: user, PictureID: picture.Value}.ThumbnailURL()})
		}
	}
	return kit.JSON(w, http.StatusOK, items)
}
