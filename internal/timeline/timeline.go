// Package timeline is a read model of each author's chirps and their like counts.
//
// The chirp service builds one for profiles and the activity service builds one for feeds. They share
// this code and nothing else: each has its own copy in its own store, and so outlives the other.
package timeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/live"
	"github.com/chirper/chirper/internal/text"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// A Chirp is one as the API shows it.
type Chirp struct {
	chirpapi.ChirpPosted
	text.Links
	Likes int `json:"likes"`

	// LikesOffset is where the count stands in the like log, so that a client can tell which of two
	// counts is newer.
	LikesOffset int64  `json:"likesOffset,omitempty"`
	Liked       *bool  `json:"liked,omitempty"` // by the reader, if one is signed in
	Name        string `json:"name,omitempty"`  // the author's, in a feed
}

// NewChirp returns a chirp that is not yet filled.
func NewChirp(posted chirpapi.ChirpPosted) Chirp {
	return Chirp{ChirpPosted: posted, Links: text.FindLinks(posted.Message)}
}

// Place returns the chirp's sort key in any list.
func (c Chirp) Place() string { return place(c.Timestamp, chirpapi.Key(c.UserID, c.UUID)) }

// Timelines are the read model.
type Timelines struct {
	Chirps, Counts *eventstore.Consumer
	Tail           *live.Tail // of the chirp log

	// Names, if set, gives authors' names.
	Names func(ctx context.Context, ids []string) (map[string]string, error)

	// Chirps and counts come from two logs, whose offsets can't be compared. So they have rows of
	// their own, and a count that comes before its chirp is no special case.
	chirps *eventstore.Table[chirpapi.ChirpPosted] // author, place
	counts *eventstore.Table[int]                  // chirp
	liked  *eventstore.Table[bool]                 // liker, chirp
}

// place orders all chirps by time, and those of the same time by author and uuid.
func place(timestamp time.Time, key string) string {
	return timestamp.UTC().Format("2006-01-02T15:04:05.000000Z ") + key
}

// New returns timelines that are kept in store.
func New(store eventstore.Store, chirpLog, likeLog eventstore.Source) *Timelines {
	t := &Timelines{
		Chirps: eventstore.NewConsumer(store, "timelines", chirpLog),
		Counts: eventstore.NewConsumer(store, "like-counts", likeLog),
	}
	t.Tail = live.NewTail(t.Chirps)
	t.chirps = eventstore.NewTable[chirpapi.ChirpPosted](t.Chirps, "timelines").Cached(64 << 20)
	t.counts = eventstore.NewTable[int](t.Counts, "like_counts").Cached(16 << 20)
	t.liked = eventstore.NewTable[bool](t.Counts, "liked").Cached(16 << 20)

	eventstore.On(t.Chirps, func(_ context.Context, b *eventstore.Batch, e chirpapi.ChirpPosted) error {
		return t.chirps.Put(b, e.UserID, place(e.Timestamp, b.Event.Key), e)
	})
	eventstore.On(t.Chirps, func(_ context.Context, b *eventstore.Batch, e chirpapi.ChirpDeleted) error {
		return t.chirps.Delete(b, e.UserID, place(e.Timestamp, b.Event.Key))
	})
	eventstore.On(t.Counts, func(_ context.Context, b *eventstore.Batch, e likeapi.ChirpLiked) error {
		return errors.Join(t.counts.Put(b, b.Event.Key, "", e.Likes), t.liked.Put(b, e.LikerID, b.Event.Key, true))
	})
	eventstore.On(t.Counts, func(_ context.Context, b *eventstore.Batch, e likeapi.ChirpUnliked) error {
		return errors.Join(t.counts.Put(b, b.Event.Key, "", e.Likes), t.liked.Delete(b, e.LikerID, b.Event.Key))
	})
	return t
}

// Page returns the authors' chirps in a range, not yet filled. If more remain, last is the place of
// the last one.
func (t *Timelines) Page(ctx context.Context, authors []string, page eventstore.Range) (chirps []Chirp, last string, err error) {
	for entry, err := range t.merged(ctx, authors, page) {
		if err != nil {
			return nil, "", err
		}
		if len(chirps) == page.Limit {
			return chirps, last, nil
		}
		chirps, last = append(chirps, NewChirp(entry.Value)), entry.Sort
	}
	return chirps, "", nil
}

// Since returns the range of chirps from a time on, oldest first.
func Since(from time.Time) eventstore.Range {
	return eventstore.Range{After: place(from.Add(time.Microsecond-1), ""), Limit: 200}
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
