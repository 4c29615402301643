package like

import (
	"context"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/like/likeapi"
)

// joinErasure makes the service take back a deleted account's likes. They are ordinary unlikes, so every
// count follows. This log has no personal text, and nothing in it is redacted.
func (s *service) joinErasure(service *kit.Service) {
	p := erasure.Join(s.env, service, s.likes, s.erase)
	erasure.Undo(p, func(_ string, e likeapi.ChirpLiked) (string, eventstore.Decision[likes, int]) {
		return e.LikerID, unlike(likeapi.Change(e))
	})
}

func (s *service) erase(ctx context.Context, user string) error {
	return erasure.Each(ctx, s.likers.byLiker, user, func(ctx context.Context, chirp eventstore.Entry[bool]) error {
		author, uuid, _ := strings.Cut(chirp.Sort, "/")
		return erasure.Execute(ctx, s.likes, chirp.Sort, unlike(likeapi.Change{UserID: author, UUID: uuid, LikerID: user}))
	})
}
