package media

import (
	"context"
	"errors"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/media/mediaapi"
)

const avatar = "avatar" // as a picture's use. Any other is a chirp's uuid.

// newChirpReactor tells pictures which chirps show them.
func (s *service) newChirpReactor() *eventstore.Consumer {
	c := eventstore.NewReactor(s.env.Store, "attach-to-chirps", s.env.Stream(chirpapi.Log)).Idempotent()
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpPosted) error {
		return s.tell(ctx, b, e.UserID, attach(e.UUID), e.PictureIDs()...)
	})
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpDeleted) error {
		if e.PictureIDs == nil {
			return nil
		}
		return s.tell(ctx, b, e.UserID, detach(e.UUID, kit.Now().UTC()), *e.PictureIDs...)
	})
	return c
}

// newAvatarReactor tells pictures whether their user's profile shows them.
func (s *service) newAvatarReactor() *eventstore.Consumer {
	c := eventstore.NewReactor(s.env.Store, "attach-to-profiles", s.env.Stream(friendapi.Log)).Idempotent()
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e friendapi.AvatarChanged) error {
		return errors.Join(s.tell(ctx, b, e.UserID, attach(avatar), e.PictureID), s.tell(ctx, b, e.UserID, detach(avatar, kit.Now().UTC()), e.Replaced))
	})
	return c
}

// tell sends a command to each picture, once for the batch's event however often that is delivered.
func (s *service) tell(ctx context.Context, b *eventstore.Batch, user string, decide decision, pictureIDs ...string) error {
	for _, id := range pictureIDs {
		if id == "" {
			continue
		}
		cmd := eventstore.Command{Key: mediaapi.Ref{UserID: user, PictureID: id}.Key(), ID: "after " + b.Event.ID}
		if err := eventstore.Tell(ctx, b, s.uploads, cmd, decide); err != nil {
			return err
		}
	}
	return nil
}
