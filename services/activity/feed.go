package activity

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/timeline"
)

const maxSpan = 500

// readFeed returns a page of a user's feed and, if more remain, the sort key of its last chirp. It reads
// nothing but this service's tables.
func (s *service) readFeed(ctx context.Context, user string, page eventstore.Range) ([]timeline.Chirp, string, error) {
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

// span is readFeed for as many pages as reach back to a time, or for one if that is zero.
func (s *service) span(ctx context.Context, user string, authors []string, oldest time.Time) ([]timeline.Chirp, string, error) {
	chirps := []timeline.Chirp{}
	for page := (eventstore.Range{Descending: true, Limit: kit.NewestFirst.Default}); ; {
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
