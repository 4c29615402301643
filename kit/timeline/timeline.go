// Package timeline is a read model of each author's chirps and their like counts.
//
// The chirp service builds one for profiles and the activity service builds one for feeds. They share
// this code and nothing else: each has its own copy in its own store, and so outlives the other.
package timeline

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/timeline"
	"github.com/chirper/chirper/kit/fair"
	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A Chirp is one as the API shows it:
//
//	chirpapi.ChirpPosted
//	text.Links
//	Likes       int
//	LikesOffset int64  // of the count in the like log; of two counts, the one with the higher offset is newer
//	Liked       *bool  // by the reader, if one is signed in
//	Name        string // the author's, in a feed
//
// Its method Place returns its sort key in any list.
type Chirp = timeline.Chirp

// NewChirp returns a chirp that is not yet filled.
func NewChirp(posted chirpapi.ChirpPosted) Chirp {
	return Chirp{ChirpPosted: posted, Links: text.FindLinks(posted.Message)}
}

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

	pages, replays, histories *fair.Pool // of wide reads
}

// New returns timelines that are kept in store.
func New(store eventstore.Store, chirpLog, likeLog eventstore.Source) *Timelines {
	t := &Timelines{
		Chirps: eventstore.NewProjection(store, "timelines", chirpLog),
		Counts: eventstore.NewProjection(store, "like-counts", likeLog),
		pages:  fair.NewPool(pageLimits), replays: fair.NewPool(replayLimits), histories: fair.NewPool(historyLimits),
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
	return t.chirps.Put(b, e.UserID, timeline.Place(e.Timestamp, b.Event.Key), e)
}

func (t *Timelines) onDeleted(_ context.Context, b *eventstore.Batch, e chirpapi.ChirpDeleted) error {
	return t.chirps.Delete(b, e.UserID, timeline.Place(e.Timestamp, b.Event.Key))
}

// Page returns the authors' chirps in a range, not yet filled. If more remain, last is the place of
// the last one.
func (t *Timelines) Page(ctx context.Context, authors []string, page eventstore.Range) (chirps []Chirp, last string, err error) {
	release, err := turnIfWide(ctx, t.pages, authors)
	if err != nil {
		return nil, "", err
	}
	defer release()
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
	return eventstore.Range{After: timeline.Place(from.Add(time.Microsecond-1), ""), Limit: 200}
}
