// Package timeline is a read model of each author's chirps, with their likes, replies and reposts.
//
// The chirp service builds one for profiles and the activity service builds one for feeds. They share
// this code and nothing else: each has its own copy in its own store, and so outlives the other.
package timeline

import (
	"context"
	"errors"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/timeline"
	"github.com/chirper/chirper/kit/accounts"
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
//	Replies, Reposts int
//	CountsVersion    int64  // grows with each change of those two
//	Reposted         *bool  // by the reader, if one is signed in
//	LikeToken        string // see [AddLikeToken]
//
//	RepostedBy     []string   // in a [Feed]: who of its authors reposted it, the earliest first
//	RepostedByName string     // of the first of them
//	RepostedAt     *time.Time // its place there, if a repost brought it in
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

	// Accounts, if set, says whose chirps a reader is not shown.
	Accounts *accounts.Directory

	// Chirps and counts come from two logs, whose offsets can't be compared. So they have rows of
	// their own, and a count that comes before its chirp is no special case.
	chirps *eventstore.Table[chirpapi.ChirpPosted] // author, place
	counts *eventstore.Table[int]                  // chirp
	liked  *eventstore.Table[bool]                 // liker, chirp

	known     *eventstore.Table[Known]  // chirp
	tallies   *eventstore.Table[tally]  // chirp, partition
	replies   *eventstore.Table[string] // chirp, place; the value is the reply's key
	reposters *eventstore.Table[span]   // chirp, reposter
	reposted  *eventstore.Table[bool]   // reposter, chirp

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
	t.known = eventstore.NewTable[Known](t.Chirps, "chirps").Cached(16 << 20)
	t.tallies = eventstore.NewTable[tally](t.Chirps, "tallies").Cached(16 << 20)
	t.replies = eventstore.NewTable[string](t.Chirps, "replies")
	t.reposters = eventstore.NewTable[span](t.Chirps, "reposters").Cached(16 << 20)
	t.reposted = eventstore.NewTable[bool](t.Chirps, "reposted").Cached(8 << 20)

	eventstore.On(t.Chirps, t.onPosted)
	eventstore.On(t.Chirps, t.onDeleted)
	eventstore.On(t.Chirps, t.onReplied)
	eventstore.On(t.Chirps, t.onReplyDeleted)
	eventstore.On(t.Chirps, t.onReposted)
	eventstore.On(t.Chirps, t.onUnreposted)
	eventstore.On(t.Counts, t.onLiked)
	eventstore.On(t.Counts, t.onUnliked)
	t.posts.Listen(t.Chirps, t.publish)
	return t
}

func (t *Timelines) onPosted(_ context.Context, b *eventstore.Batch, e chirpapi.ChirpPosted) error {
	return errors.Join(
		t.chirps.Put(b, e.UserID, timeline.Place(e.Timestamp, b.Event.Key), e),
		t.known.Put(b, b.Event.Key, "", Known{ChirpPosted: e}),
	)
}

func (t *Timelines) onDeleted(_ context.Context, b *eventstore.Batch, e chirpapi.ChirpDeleted) error {
	left := chirpapi.ChirpPosted{UserID: e.UserID, UUID: e.UUID, Timestamp: e.Timestamp, ReplyTo: e.ReplyTo, Root: e.Root}
	return errors.Join(
		t.chirps.Delete(b, e.UserID, timeline.Place(e.Timestamp, b.Event.Key)),
		t.known.Put(b, b.Event.Key, "", Known{ChirpPosted: left, Deleted: true}),
	)
}

// A Known is a chirp that was once posted. A deleted one keeps its place in its thread.
type Known struct {
	chirpapi.ChirpPosted
	Deleted bool `json:"deleted,omitempty"`
}

// Find returns the chirps that have these keys.
func (t *Timelines) Find(ctx context.Context, keys ...string) (map[string]eventstore.Entry[Known], error) {
	return t.known.Lookup(ctx, keys...)
}

// Since returns the range of chirps from a time on, oldest first.
func Since(from time.Time) eventstore.Range {
	return eventstore.Range{After: timeline.Place(from.Add(time.Microsecond-1), ""), Limit: 200}
}
