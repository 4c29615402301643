package activity

import (
	"context"
	"errors"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// Nobody waits for a notification, so a trickle of them may as well share a commit.
const linger = 200 * time.Millisecond

// newNotifiers returns the reactors that turn other services' events into commands of this one.
func newNotifiers(env *kit.Env, inboxes *eventstore.Entities[inbox], directory *accounts.Directory) []*eventstore.Consumer {
	isBlocked := blockCheck(directory)

	// The command's id is what it says. So an event that is delivered again notifies nobody again,
	// and neither does a second like of the same chirp.
	tell := func(ctx context.Context, b *eventstore.Batch, n activityapi.Notified) error {
		if n.ActorID == n.UserID {
			return nil
		}
		if blocked, err := isBlocked(ctx, n, b.Event.Time); err != nil || blocked {
			return err // Hiding it would not do: it must not turn up when the block ends.
		}
		cmd := eventstore.Command{Key: n.UserID, ID: n.Kind + " " + n.ActorID + " " + n.Chirp}
		return eventstore.Tell(ctx, b, inboxes, cmd, notify(n))
	}

	follows := eventstore.NewReactor(env.Store, "notify-follows", env.Stream(friendapi.Log)).Idempotent().Linger(linger)
	eventstore.On(follows, func(ctx context.Context, b *eventstore.Batch, e friendapi.FriendAdded) error {
		return tell(ctx, b, activityapi.Notified{UserID: e.FriendID, Kind: activityapi.Follow, ActorID: e.UserID})
	})

	likes := eventstore.NewReactor(env.Store, "notify-likes", env.Stream(likeapi.Log)).Idempotent().Linger(linger)
	eventstore.On(likes, func(ctx context.Context, b *eventstore.Batch, e likeapi.ChirpLiked) error {
		return tell(ctx, b, activityapi.Notified{UserID: e.UserID, Kind: activityapi.Like, ActorID: e.LikerID, Chirp: b.Event.Key})
	})

	chirps := eventstore.NewReactor(env.Store, "notify-mentions", env.Stream(chirpapi.Log)).Idempotent().Linger(linger)
	eventstore.On(chirps, func(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpPosted) error {
		for _, mention := range text.FindLinks(e.Message).Mentions {
			if e.ReplyTo != nil && e.ReplyTo.UserID == mention.Value {
				continue // They are told of the reply.
			}
			n := activityapi.Notified{UserID: mention.Value, Kind: activityapi.Mention, ActorID: e.UserID, Chirp: b.Event.Key}
			if err := tell(ctx, b, n); err != nil {
				return err
			}
		}
		if e.ReplyTo == nil {
			return nil
		}
		return tell(ctx, b, activityapi.Notified{UserID: e.ReplyTo.UserID, Kind: activityapi.Reply, ActorID: e.UserID, Chirp: b.Event.Key})
	})
	eventstore.On(chirps, func(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpReposted) error {
		return tell(ctx, b, activityapi.Notified{UserID: e.UserID, Kind: activityapi.Repost, ActorID: e.ReposterID, Chirp: b.Event.Key})
	})
	return []*eventstore.Consumer{follows, likes, chirps}
}

// blockCheck returns a test of whether a notification, for an event of some time, crosses a block. One that is
// dropped is gone for good, and after an outage the directory may still have a block that has ended. So a block
// counts only once the directory has caught up. In doubt the notification is stored, and hidden while the block lasts.
func blockCheck(directory *accounts.Directory) func(context.Context, activityapi.Notified, time.Time) (bool, error) {
	catchUp := kit.CatchUp(directory.Projection)
	return func(ctx context.Context, n activityapi.Notified, at time.Time) (bool, error) {
		if blocked, err := directory.Blocked(ctx, n.UserID, n.ActorID); err != nil || !blocked {
			return false, err
		}
		if behind := catchUp(ctx, at); behind != nil && !errors.Is(behind, kit.ErrSourceAway) {
			return false, ctx.Err()
		}
		return directory.Blocked(ctx, n.UserID, n.ActorID)
	}
}
