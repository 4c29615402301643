package activity

import (
	"context"
	"slices"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/live"
)

const historyLength = 7 * 24 * time.Hour

func (s *service) history(ctx context.Context, socket *kit.Socket, user string) error {
	authors, err := s.people.authors(ctx, user)
	if err != nil {
		return err
	}
	return s.timelines.SendHistory(ctx, socket, user, accounts.Screen.Hears, authors, time.Now().Add(-historyLength))
}

func (s *service) live(ctx context.Context, socket *kit.Socket, user string) error {
	opened, follows, stream := time.Now(), s.follows.Subscribe(user), s.timelines.NewStream(socket, user, accounts.Screen.Hears)
	defer follows.Close()
	defer stream.Close()
	live.Freshen(ctx, s.people.projection)
	authors, err := s.people.authors(ctx, user)
	if err == nil {
		err = stream.Start(ctx, authors)
	}
	for err == nil {
		select {
		case <-stream.Ready:
			err = stream.SendNew(ctx)
		case <-follows.Ready:
			times, gap := follows.Take()
			if gap {
				times = append(times, opened)
			}
			if authors, err = s.people.authors(ctx, user); err == nil && len(times) > 0 {
				err = stream.Follow(ctx, authors, slices.MinFunc(times, time.Time.Compare))
			}
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}
