package timeline

import (
	"context"
	"errors"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/timeline"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A repost is a reference, which is joined with its chirp when it is read. So nothing has to be found and
// changed when the chirp is liked, deleted or hidden.

// A span is when a repost stood. Until is zero while it does.
type span struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until,omitzero"`
}

// repostsBy is the key of a second timeline that each user has. Its rows name a chirp and have no text.
func repostsBy(user string) string { return "reposts by " + user }

func repostPlace(at time.Time, chirp, reposter string) string {
	return timeline.Place(at, chirp+" "+reposter)
}

func (t *Timelines) onReposted(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpReposted) error {
	chirp, reference := b.Event.Key, chirpapi.ChirpPosted{UserID: e.UserID, UUID: e.UUID}
	return errors.Join(
		t.chirps.Put(b, repostsBy(e.ReposterID), repostPlace(e.RepostedAt, chirp, e.ReposterID), reference),
		t.reposters.Put(b, chirp, e.ReposterID, span{From: e.RepostedAt}),
		t.reposted.Put(b, e.ReposterID, chirp, true),
		t.add(ctx, b, chirp, tally{Reposts: 1}),
	)
}

// onUnreposted leaves the row in the timeline, where it may still hold the chirp's place in a [Feed].
func (t *Timelines) onUnreposted(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpUnreposted) error {
	chirp := b.Event.Key
	return errors.Join(
		t.reposters.Put(b, chirp, e.ReposterID, span{From: e.RepostedAt, Until: b.Event.Time.UTC()}),
		t.reposted.Delete(b, e.ReposterID, chirp),
		t.add(ctx, b, chirp, tally{Reposts: -1}),
	)
}

// RepostsOf returns the keys of the chirps that a user has reposted, deleted ones included, in the order of
// those keys.
func (t *Timelines) RepostsOf(ctx context.Context, user string, page eventstore.Range) (keys []string, err error) {
	rows, err := t.reposted.Scan(ctx, user, page)
	for _, row := range rows {
		keys = append(keys, row.Sort)
	}
	return keys, err
}

// join returns the chirps with these keys that are not deleted, and a reader's screen for their authors.
func (t *Timelines) join(ctx context.Context, reader string, keys []string) (map[string]chirpapi.ChirpPosted, accounts.Screen, error) {
	known, err := t.Find(ctx, keys...)
	if err != nil {
		return nil, nil, err
	}
	var authors []string
	chirps := make(map[string]chirpapi.ChirpPosted, len(known))
	for key, c := range known {
		if !c.Value.Deleted {
			chirps[key], authors = c.Value.ChirpPosted, append(authors, c.Value.UserID)
		}
	}
	screen, err := t.Accounts.Screen(ctx, reader, authors...)
	return chirps, screen, err
}
