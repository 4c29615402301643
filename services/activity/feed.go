package activity

import (
	"context"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/timeline"
)

const maxSpan = 500

// A feedReader returns a page of a user's feed and, if more may remain, the sort key to go on from.
type feedReader = func(ctx context.Context, user string, page eventstore.Range) (chirps []timeline.Chirp, last string, err error)

// readFeed reads nothing but this service's tables.
func (s *service) readFeed(ctx context.Context, user string, page eventstore.Range) ([]timeline.Chirp, string, error) {
	authors, err := s.people.authors(ctx, user)
	if err != nil {
		return nil, "", err
	}
	chirps, last, err := s.timelines.PageFor(ctx, user, accounts.Screen.Hears, authors, page)
	if err != nil {
		return nil, "", err
	}
	return chirps, last, s.timelines.Fill(ctx, user, chirps)
}

func includesReposts(include string) (bool, error) {
	include = strings.ToLower(strings.TrimSpace(include))
	if include != "" && include != "reposts" {
		return false, kit.Invalid.Errorf(`a feed can include "reposts", but not %.20q`, include)
	}
	return include != "", nil
}

func (s *service) readFeedWithReposts(ctx context.Context, user string, page eventstore.Range) ([]timeline.Chirp, string, error) {
	feed, err := s.feedWithReposts(ctx, user)
	if err != nil {
		return nil, "", err
	}
	chirps, last, err := feed.Page(ctx, page)
	if err != nil {
		return nil, "", err
	}
	return chirps, last, s.fillReposts(ctx, user, chirps)
}

func (s *service) feedWithReposts(ctx context.Context, user string) (timeline.Feed, error) {
	authors, err := s.people.authors(ctx, user)
	if err != nil {
		return timeline.Feed{}, err
	}
	return s.timelines.Feed(ctx, user, authors)
}

// fillReposts also lets the user like the chirps that came by a repost, whose authors they don't follow.
func (s *service) fillReposts(ctx context.Context, user string, chirps []timeline.Chirp) error {
	err := s.timelines.Fill(ctx, user, chirps)
	for i := range chirps {
		if chirps[i].RepostedAt != nil {
			timeline.AddLikeToken(s.env, user, &chirps[i])
		}
	}
	return err
}

// span returns as many pages of a feed as reach back to the oldest chirp of a wish, or one if it has none.
// If more may remain, next is their address.
func (s *service) span(ctx context.Context, user string, w wish) (chirps []timeline.Chirp, next *string, err error) {
	read, query := s.readFeed, ""
	if w.reposts {
		read, query = s.readFeedWithReposts, "&include=reposts"
	}
	chirps = []timeline.Chirp{}
	for page := (eventstore.Range{Descending: true, Limit: kit.NewestFirst.Default}); ; {
		more, last, err := read(ctx, user, page)
		if chirps = append(chirps, more...); err != nil || last == "" {
			return chirps, nil, err
		}
		if len(more) < page.Limit || w.oldest.IsZero() || !more[len(more)-1].Time().After(w.oldest) || len(chirps) == maxSpan {
			return chirps, new(kit.NextPage("/api/activity/"+user+"/feed", last, kit.NewestFirst.Default) + query), nil
		}
		page = page.Past(last)
		page.Limit = min(len(chirps), maxSpan-len(chirps))
	}
}
