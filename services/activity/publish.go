package activity

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// This file turns the projections' changes into frames for open pages. An author's id is the topic of
// all who watch that author.

// private is the topic of one user's own pages.
func private(user string) string { return "only " + user }

// A frame is an Update of web/src/api/types.ts.
type frame = map[string]any

func (s *service) listenForChanges() {
	s.updates.Listen(s.timelines.Counts, s.publishLike)
	s.updates.Listen(s.timelines.Chirps, s.publishChirp)
	s.updates.Listen(s.timelines.Chirps, s.publishConversation)
	s.updates.Listen(s.accounts.Projection, s.publishScreen)
	s.updates.Listen(s.people.projection, s.publishName)
	s.updates.Listen(s.notifications.projection, s.publishNotification)
	s.follows.Listen(s.people.projection, func(e eventstore.Event) {
		if e.Type == (friendapi.FriendAdded{}).EventType() || e.Type == (friendapi.FriendRemoved{}).EventType() {
			s.follows.Publish(e.Key, e.Time)
		}
	})
}

func (s *service) publishLike(e eventstore.Event) {
	like, liked := live.As[likeapi.ChirpLiked](e)
	if unlike, unliked := live.As[likeapi.ChirpUnliked](e); unliked {
		like = likeapi.ChirpLiked(unlike)
	} else if !liked {
		return
	}
	count := live.JSON(frame{"kind": "likes", "userId": like.UserID, "uuid": like.UUID, "likes": like.Likes, "likesOffset": e.Offset, "likerId": like.LikerID, "liked": liked})
	if coalesced := s.updates.PublishLatest(like.UserID, like.UUID, count); coalesced {
		s.updates.Publish(private(like.LikerID), count) // A later count doesn't tell them that their own like landed.
	}
}

func (s *service) publishChirp(e eventstore.Event) {
	if posted, ok := live.As[chirpapi.ChirpPosted](e); ok {
		wrap := func(c timeline.Chirp) any { return frame{"kind": "chirp", "chirp": c} }
		s.updates.Publish(posted.UserID, s.ifHeard(posted.UserID, s.timelines.Frame(posted, wrap)))
	}
	if deleted, ok := live.As[chirpapi.ChirpDeleted](e); ok {
		s.updates.Publish(deleted.UserID, deletedFrame(deleted))
	}
}

func deletedFrame(deleted chirpapi.ChirpDeleted) live.Frame {
	return live.JSON(frame{"kind": "deleted", "userId": deleted.UserID, "uuid": deleted.UUID})
}

func (s *service) publishName(e eventstore.Event) {
	if changed, ok := live.As[friendapi.ProfileChanged](e); ok {
		s.updates.Publish(changed.UserID, live.JSON(frame{"kind": "name", "userId": changed.UserID, "name": changed.Name}))
	}
}

func (s *service) publishNotification(e eventstore.Event) {
	changed := live.JSON(frame{"kind": "notifications", "after": kit.Offset(activityapi.Log, e.Partition, e.Offset)})
	latest := time.Now().Add(time.Second) // Waits that began one after another would add up.
	s.updates.Publish(private(e.Key), func(ctx context.Context, reader string) ([]byte, error) {
		ctx, cancel := context.WithDeadline(ctx, latest)
		defer cancel()
		live.Freshen(ctx, s.timelines.Chirps) // The list hides a notification until its chirp is in the tables.
		return changed(ctx, reader)
	})
}
