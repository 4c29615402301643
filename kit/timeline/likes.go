package timeline

import (
	"context"
	"errors"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/like/likeapi"
)

// onLiked stores the event's total and doesn't count, so a repeat can't count twice.
func (t *Timelines) onLiked(_ context.Context, b *eventstore.Batch, e likeapi.ChirpLiked) error {
	return errors.Join(t.counts.Put(b, b.Event.Key, "", e.Likes), t.liked.Put(b, e.LikerID, b.Event.Key, true))
}

func (t *Timelines) onUnliked(_ context.Context, b *eventstore.Batch, e likeapi.ChirpUnliked) error {
	return errors.Join(t.counts.Put(b, b.Event.Key, "", e.Likes), t.liked.Delete(b, e.LikerID, b.Event.Key))
}
