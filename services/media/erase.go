package media

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/media/mediaapi"
)

func (s *service) joinErasure(service *kit.Service) {
	p := erasure.Join(s.env, service, s.uploads, s.erase)
	erasure.Undo(p, func(_ string, e mediaapi.PictureUploaded) (string, decision) { return e.UserID, destroy })
}

// erase doesn't wait for tickets to expire, as the timers do, because the user can't use one any more. It goes
// through the log, since no read model knows of an upload that was begun and never finished.
func (s *service) erase(ctx context.Context, user string) error {
	if err := eventstore.ExecuteEach(ctx, s.uploads, user, "erase", destroy); err != nil {
		return err
	}
	return s.config.Blobs.DeleteFolder(ctx, folder(user))
}
