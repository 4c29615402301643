package chirp

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A scheduledChirp is a draft as the API shows it.
type scheduledChirp struct {
	UUID    string    `json:"uuid"`
	Message string    `json:"message"`
	At      time.Time `json:"at"`
	Missed  bool      `json:"missed,omitempty"`
}

// newScheduled adds a table with the uuids of each author's waiting chirps. They share one row, so those that
// were posted leave no deleted rows for the next read to step over.
func newScheduled(projection *eventstore.Consumer) *eventstore.Table[[]string] {
	table := eventstore.NewTable[[]string](projection, "scheduled")
	without := func(uuids []string, uuid string) []string {
		return slices.DeleteFunc(uuids, func(other string) bool { return other == uuid })
	}
	eventstore.On(projection, func(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpScheduled) error {
		return table.Update(ctx, b, e.UserID, "", func(uuids []string) []string { return append(without(uuids, e.UUID), e.UUID) })
	})
	eventstore.On(projection, func(ctx context.Context, b *eventstore.Batch, e chirpapi.ChirpUnscheduled) error {
		return table.Update(ctx, b, e.UserID, "", func(uuids []string) []string { return without(uuids, e.UUID) })
	})
	return table
}

// scheduledBy returns an author's waiting chirps, the soonest first. Only their entities have the texts.
func (s *service) scheduledBy(ctx context.Context, author string) ([]scheduledChirp, error) {
	uuids, _, err := s.scheduled.Find(ctx, author, "")
	if err != nil {
		return nil, err
	}
	var reads errgroup.Group
	reads.SetLimit(maxScheduled / 4)
	list := make([]scheduledChirp, len(uuids))
	for i, uuid := range uuids {
		reads.Go(func() (err error) {
			list[i], err = eventstore.Read(ctx, s.chirps, chirpapi.Key(author, uuid), func(c chirp) scheduledChirp {
				return scheduledChirp{uuid, c.Draft.Message, c.Draft.At, c.Draft.Due.IsZero()}
			})
			return err
		})
	}
	err = reads.Wait()
	list = slices.DeleteFunc(list, func(c scheduledChirp) bool { return c.At.IsZero() }) // It was posted just now.
	slices.SortFunc(list, func(a, b scheduledChirp) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.UUID, b.UUID)) })
	return list, err
}
