package activity

import (
	"context"
	"encoding/json"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// This file turns replies and reposts into frames. They have topics of their own, so only a page that asks gets them.

// conversationOf is the topic of a user's reposts, and of the counts of that user's chirps.
func conversationOf(user string) string { return "conversation of " + user }

func repliesTo(chirp chirpapi.Ref) string { return "replies to " + chirp.Key() }

func (s *service) publishConversation(e eventstore.Event) {
	if posted, ok := live.As[chirpapi.ChirpPosted](e); ok && posted.ReplyTo != nil {
		s.updates.Publish(repliesTo(*posted.ReplyTo), s.replyFrame(posted))
		s.publishCounts(*posted.ReplyTo)
	}
	if deleted, ok := live.As[chirpapi.ChirpDeleted](e); ok && deleted.ReplyTo != nil {
		s.updates.Publish(repliesTo(*deleted.ReplyTo), deletedFrame(deleted))
		s.publishCounts(*deleted.ReplyTo)
	}
	if reposted, ok := live.As[chirpapi.ChirpReposted](e); ok {
		s.publishRepost(chirpapi.Repost(reposted), true)
	}
	if unreposted, ok := live.As[chirpapi.ChirpUnreposted](e); ok {
		s.publishRepost(chirpapi.Repost(unreposted), false)
	}
}

func (s *service) publishCounts(chirp chirpapi.Ref) {
	counts := s.timelines.Frame(chirpapi.ChirpPosted{UserID: chirp.UserID, UUID: chirp.UUID}, func(c timeline.Chirp) any {
		return frame{
			"kind": "counts", "userId": c.UserID, "uuid": c.UUID,
			"replies": c.Replies, "reposts": c.Reposts, "countsVersion": c.CountsVersion, "reposted": c.Reposted,
		}
	})
	s.updates.PublishLatest(conversationOf(chirp.UserID), chirp.UUID, counts)
}

// replyFrame is made for each reader, since it has their own proof for a like.
func (s *service) replyFrame(reply chirpapi.ChirpPosted) live.Frame {
	return func(ctx context.Context, reader string) ([]byte, error) {
		if screen, err := s.accounts.Screen(ctx, reader, reply.UserID); err != nil || !screen.Sees(reply.UserID) {
			return nil, err
		}
		one := []timeline.Chirp{timeline.NewChirp(reply)}
		if err := s.timelines.Fill(ctx, reader, one); err != nil {
			return nil, err
		}
		timeline.AddLikeToken(s.env, reader, &one[0])
		return json.Marshal(frame{"kind": "reply", "chirp": one[0]})
	}
}

// publishRepost sends each reader the chirp as their own feed has it now, or null if that doesn't have it.
func (s *service) publishRepost(r chirpapi.Repost, reposted bool) {
	chirp := chirpapi.Ref{UserID: r.UserID, UUID: r.UUID}
	s.publishCounts(chirp)
	s.updates.Publish(conversationOf(r.ReposterID), func(ctx context.Context, reader string) ([]byte, error) {
		feed, err := s.feedWithReposts(ctx, reader)
		if err != nil || !feed.Has(r.ReposterID) {
			return nil, err
		}
		item, in, err := feed.Item(ctx, chirp.Key())
		if err != nil || reposted && !in && reader != r.ReposterID {
			return nil, err
		}
		change := frame{"kind": "repost", "userId": r.UserID, "uuid": r.UUID, "reposterId": r.ReposterID, "reposted": reposted, "chirp": nil}
		if one := []timeline.Chirp{item}; in {
			if err := s.fillReposts(ctx, reader, one); err != nil {
				return nil, err
			}
			change["chirp"] = one[0]
		}
		return json.Marshal(change)
	})
}
