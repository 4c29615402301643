package media

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/media/mediaapi"
)

var quotaExceeded = kit.NewProblem("quota_exceeded", http.StatusForbidden)

// holdings is a read model of what is stored for each user.
type holdings struct {
	projection *eventstore.Consumer
	pictures   *eventstore.Table[holding] // user, picture
	bytes      eventstore.Counter         // user
}

type holding struct {
	Width      int       `json:"width"`
	Height     int       `json:"height"`
	UploadedAt time.Time `json:"uploadedAt"`
}

func newHoldings(store eventstore.Store, log eventstore.Source) holdings {
	c := eventstore.NewProjection(store, "holdings", log)
	h := holdings{c, eventstore.NewTable[holding](c, "holdings"), eventstore.NewCounter(c, "held_bytes")}
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e mediaapi.PictureUploaded) error {
		return errors.Join(h.pictures.Put(b, e.UserID, e.PictureID, holding{e.Width, e.Height, b.Event.Time}), h.bytes.Add(ctx, b, e.UserID, e.Bytes))
	})
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e mediaapi.PictureDestroyed) error {
		return errors.Join(h.pictures.Delete(b, e.UserID, e.PictureID), h.bytes.Add(ctx, b, e.UserID, -e.Bytes))
	})
	return h
}

// checkQuota goes by a read model, so uploads that arrive together can each pass. The limit on their rate
// bounds by how much.
func (h holdings) checkQuota(ctx context.Context, user string, quota int64) error {
	held, err := h.bytes.Sums(ctx, user)
	if err == nil && held[user] >= quota {
		return quotaExceeded.Errorf("your pictures have filled your quota of %d MB: delete some chirps that have pictures, and the room comes back a while later", quota>>20)
	}
	return err
}
