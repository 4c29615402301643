package chirp

import (
	"context"
	"errors"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// joinErasure makes the service erase a deleted account's chirps, and take back its reposts. Each chirp is
// also deleted in the ordinary way, so read models drop it, and the one that it answered has a reply less.
func (s *service) joinErasure(service *kit.Service) {
	p := erasure.Join(s.env, service, s.chirps, s.erase)
	erasure.Undo(p, func(_ string, e chirpapi.ChirpPosted) (string, eventstore.Decision[chirp, bool]) {
		return e.UserID, eraseNow
	})
	erasure.Undo(p, func(_ string, e chirpapi.ChirpScheduled) (string, eventstore.Decision[chirp, bool]) {
		return e.UserID, eraseNow
	})
	erasure.Undo(p, func(_ string, e chirpapi.ChirpReposted) (string, eventstore.Decision[chirp, struct{}]) {
		return e.ReposterID, unrepost(e.ReposterID)
	})
}

// erase finds the chirps in the log, because no read model has those that are deleted or not yet posted.
func (s *service) erase(ctx context.Context, user string) error {
	reposts := func(ctx context.Context, page eventstore.Range) ([]string, error) {
		return s.timelines.RepostsOf(ctx, user, page)
	}
	return errors.Join(
		eventstore.ExecuteEach(ctx, s.chirps, user, "erase the account", eraseNow),
		erasure.EachOf(ctx, reposts, func(ctx context.Context, chirp string) error {
			return erasure.Execute(ctx, s.chirps, chirp, unrepost(user))
		}),
	)
}
