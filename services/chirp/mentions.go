package chirp

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// newSignUps adds a table with the time of each user's sign-up, by the friend service's clock.
func newSignUps(directory *accounts.Directory) *eventstore.Table[time.Time] {
	if directory == nil {
		return nil
	}
	table := eventstore.NewTable[time.Time](directory.Projection, "sign_ups").Cached(4 << 20)
	eventstore.On(directory.Projection, func(_ context.Context, b *eventstore.Batch, e friendapi.UserCreated) error {
		return table.Put(b, e.UserID, "", b.Event.Time)
	})
	return table
}

// nowFor returns the time, moved past the sign-ups of those whom a message mentions, as a Lamport clock would
// be. A mention that is older than its account is hidden, and this machine's clock may be behind friend's.
func (s *service) nowFor(ctx context.Context, message string) (time.Time, error) {
	var mentioned []string
	for _, mention := range text.FindLinks(message).Mentions {
		mentioned = append(mentioned, mention.Value)
	}
	if len(mentioned) == 0 || s.signUps == nil {
		return now(), nil
	}
	signUps, err := s.signUps.Lookup(ctx, mentioned...)
	latest := now()
	limit := latest.Add(kit.MaxSkew) // so that one wrong clock can't keep chirps at the top of every feed
	for _, signUp := range signUps {
		if at := signUp.Value; at.After(latest) && at.Before(limit) {
			latest = at.Add(time.Microsecond).Truncate(time.Microsecond).UTC()
		}
	}
	return latest, err
}
