package timeline

import (
	"context"
	"errors"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// onLiked stores the event's total and doesn't count, so a repeat can't count twice.
func (t *Timelines) onLiked(_ context.Context, b *eventstore.Batch, e likeapi.ChirpLiked) error {
	return errors.Join(t.counts.Put(b, b.Event.Key, "", e.Likes), t.liked.Put(b, e.LikerID, b.Event.Key, true))
}

func (t *Timelines) onUnliked(_ context.Context, b *eventstore.Batch, e likeapi.ChirpUnliked) error {
	return errors.Join(t.counts.Put(b, b.Event.Key, "", e.Likes), t.liked.Delete(b, e.LikerID, b.Event.Key))
}

// Fill adds counts, names and, unless reader is empty, whether the reader likes each chirp.
func (t *Timelines) Fill(ctx context.Context, reader string, chirps []Chirp) error {
	var keys, authors []string
	for _, c := range chirps {
		keys, authors = append(keys, chirpapi.Key(c.UserID, c.UUID)), append(authors, c.UserID)
	}
	counts, err := t.counts.Lookup(ctx, keys...)
	if err != nil {
		return err
	}
	liked, err := t.likedBy(ctx, reader, keys)
	if err != nil {
		return err
	}
	var names map[string]string
	if t.Names != nil {
		if names, err = t.Names(ctx, authors); err != nil {
			return err
		}
	}
	for i, key := range keys {
		c := &chirps[i]
		c.Likes, c.LikesOffset, c.Name = counts[key].Value, counts[key].Version, names[c.UserID]
		if reader != "" {
			c.Liked = new(liked(key))
		}
	}
	return nil
}

// likedBy reads all of a reader's likes if they are few, since that can be cached.
func (t *Timelines) likedBy(ctx context.Context, reader string, keys []string) (liked func(key string) bool, err error) {
	const few = 256
	if reader == "" || len(keys) == 0 {
		return nil, nil
	}
	likes, err := t.liked.Scan(ctx, reader, eventstore.Range{Limit: few})
	if len(likes) == few {
		likes, err = t.liked.Get(ctx, []string{reader}, keys)
	}
	return func(key string) bool {
		return slices.ContainsFunc(likes, func(like eventstore.Entry[bool]) bool { return like.Sort == key })
	}, err
}
