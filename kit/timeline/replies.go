package timeline

import (
	"cmp"
	"context"
	"errors"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/timeline"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A reply is an event of its own author, so a chirp's replies come from every partition. This file re-keys
// them: it files each under the chirp that it answers.

// A tally is what one partition adds to a chirp's counts. No event could carry the total, as a like's does.
type tally struct {
	Replies int `json:"replies,omitempty"`
	Reposts int `json:"reposts,omitempty"`
}

// sum adds up a chirp's tallies, of which there is at most one for each partition. A row's version only
// grows, so their sum does too.
func sum(parts []eventstore.Entry[tally]) (replies, reposts int, version int64) {
	for _, part := range parts {
		replies, reposts, version = replies+part.Value.Replies, reposts+part.Value.Reposts, version+part.Version
	}
	return replies, reposts, version
}

// add counts an event once, however often it is delivered.
func (t *Timelines) add(ctx context.Context, b *eventstore.Batch, chirp string, more tally) error {
	return t.tallies.UpdatePart(ctx, b, chirp, func(was tally) tally {
		return tally{was.Replies + more.Replies, was.Reposts + more.Reposts}
	})
}

// onReplied writes the list and the count from the same event, which is what keeps them equal.
func (t *Timelines) onReplied(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpPosted) error {
	if e.ReplyTo == nil {
		return nil
	}
	parent, place := e.ReplyTo.Key(), timeline.Place(e.Timestamp, b.Event.Key)
	return errors.Join(t.replies.Put(b, parent, place, b.Event.Key), t.add(ctx, b, parent, tally{Replies: 1}))
}

func (t *Timelines) onReplyDeleted(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpDeleted) error {
	if e.ReplyTo == nil {
		return nil
	}
	parent, place := e.ReplyTo.Key(), timeline.Place(e.Timestamp, b.Event.Key)
	return errors.Join(t.replies.Delete(b, parent, place), t.add(ctx, b, parent, tally{Replies: -1}))
}

// Replies returns a page of the direct replies to a chirp that a reader may see, not yet filled. If more
// may remain, last is the sort key to go on from.
func (t *Timelines) Replies(ctx context.Context, reader, chirp string, page eventstore.Range) (replies []Chirp, last string, err error) {
	type row = eventstore.Entry[string]
	return kit.Sift(kit.Rows(ctx, t.replies, chirp, page), page.Limit, func(rows []row) (kit.Sieve[string, Chirp], error) {
		keys := make([]string, len(rows))
		for i := range rows {
			keys[i] = rows[i].Value
		}
		chirps, screen, err := t.join(ctx, reader, keys)
		return func(r row) (Chirp, bool) {
			posted, exists := chirps[r.Value]
			return NewChirp(posted), exists && screen.Sees(posted.UserID)
		}, err
	})
}

// CleanRef checks a reference to a chirp that a client sent in a field. It may be nil.
func CleanRef(field string, typed *chirpapi.Ref) (*chirpapi.Ref, error) {
	if typed == nil {
		return nil, nil
	}
	author, badAuthor := text.UserID(typed.UserID)
	id, badID := text.UUID(typed.UUID)
	if err := cmp.Or(badAuthor, badID); err != nil {
		return nil, kit.Invalid.Errorf("%s needs a chirp's userId and uuid: %v", field, err)
	}
	return &chirpapi.Ref{UserID: author, UUID: id}, nil
}
