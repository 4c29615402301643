package activity

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/timeline"
)

const maxSpan = 500

// A Feed returns a page of a user's feed. If more remain, last is the place of its last chirp.
type Feed func(ctx context.Context, user string, page eventstore.Range) (chirps []timeline.Chirp, last string, err error)

// ownFeed reads nothing but this service's tables.
func (s *service) ownFeed(ctx context.Context, user string, page eventstore.Range) ([]timeline.Chirp, string, error) {
	authors, err := s.people.authors(ctx, user)
	if err != nil {
		return nil, "", err
	}
	chirps, last, err := s.timelines.Page(ctx, authors, page)
	if err != nil {
		return nil, "", err
	}
	return chirps, last, s.timelines.Fill(ctx, user, chirps)
}

// span is ownFeed for as many pages as reach back to a time, or for one if that is zero.
func (s *service) span(ctx context.Context, user string, authors []string, oldest time.Time) ([]timeline.Chirp, string, error) {
	chirps := []timeline.Chirp{}
	for page := (eventstore.Range{Descending: true, Limit: rest.NewestFirst.Usual}); ; {
		more, last, err := s.timelines.Page(ctx, authors, page)
		if err != nil {
			return nil, "", err
		}
		chirps = append(chirps, more...)
		if last == "" || oldest.IsZero() || !chirps[len(chirps)-1].Timestamp.After(oldest) || len(chirps) == maxSpan {
			return chirps, last, s.timelines.Fill(ctx, user, chirps)
		}
		page = page.Past(last)
		page.Limit = min(len(chirps), maxSpan-len(chirps))
	}
}
