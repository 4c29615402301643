// Package timeline is a read model of each author's chirps and their like counts.
//
// The chirp service builds one for profiles and the activity service builds one for feeds. They share
// this code and nothing else: each has its own copy in its own store, and so outlives the other.
package timeline

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/live"
	"github.com/chirper/chirper/internal/text"
	"github.com/chirper/chirper/services/chirp/chirpapi"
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

	// Names, if set, gives authors' names.
	Names func(ctx context.Context, ids []string) (map[string]string, error)

	// Chirps and counts come from two logs, whose offsets can't be compared. So they have rows of
	// their own, and a count that comes before its chirp is no special case.
	chirps *eventstore.Table[chirpapi.ChirpPosted] // author, place
	counts *eventstore.Table[int]                  // chirp
	liked  *eventstore.Table[bool]                 // liker, chirp

	posts live.Hub[*post] // by author
}

// place orders all chirps by time, and those of the same time by author and uuid.
func place(timestamp time.Time, key string) string {
	return timestamp.UTC().Format("2006-01-02T15:04:05.000000Z ") + key
}

// New returns timelines that are kept in store.
func New(store eventstore.Store, chirpLog, likeLog eventstore.Source) *Timelines {
	t := &Timelines{
		Chirps: eventstore.NewProjection(store, "timelines", chirpLog),
		Counts: eventstore.NewProjection(store, "like-counts", likeLog),
	}
	t.chirps = eventstore.NewTable[chirpapi.ChirpPosted](t.Chirps, "timelines").Cached(64 << 20)
	t.counts = eventstore.NewTable[int](t.Counts, "like_counts").Cached(16 << 20)
	t.liked = eventstore.NewTable[bool](t.Counts, "liked").Cached(16 << 20)

	eventstore.On(t.Chirps, t.onPosted)
	eventstore.On(t.Chirps, t.onDeleted)
	eventstore.On(t.Counts, t.onLiked)
	eventstore.On(t.Counts, t.onUnliked)
	t.posts.Listen(t.Chirps, t.publish)
	return t
}

func (t *Timelines) onPosted(_ context.Context, b *eventstore.Batch, e chirpapi.ChirpPosted) error {
	return t.chirps.Put(b, e.UserID, place(e.Timestamp, b.Event.Key), e)
}

func (t *Timelines) onDeleted(_ context.Context, b *eventstore.Batch, e chirpapi.ChirpDeleted) error {
	return t.chirps.Delete(b, e.UserID, place(e.Timestamp, b.Event.Key))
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
