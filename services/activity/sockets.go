package activity

import (
	"context"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/live"
	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/services/friend/friendapi"
)

const historyLength = 7 * 24 * time.Hour

// settledAuthors returns a feed's authors. The watcher hears of any follow that they don't reflect.
func (s *service) settledAuthors(ctx context.Context, watcher *live.Watcher, user string) ([]string, error) {
	if err := watcher.AwaitTables(ctx, s.friendTail, user); err != nil {
		return nil, err
	}
	return s.people.authors(ctx, user)
}

func (s *service) history(ctx context.Context, conn *socket.Conn, user string) error {
	authors, err := s.people.authors(ctx, user)
	if err != nil {
		return err
	}
	return s.timelines.SendHistory(ctx, conn, user, authors, time.Now().Add(-historyLength))
}

func (s *service) live(ctx context.Context, conn *socket.Conn, user string) error {
	watcher := live.NewWatcher()
	defer watcher.Close()
	watcher.Watch(s.friendTail, user)
	authors, err := s.settledAuthors(ctx, watcher, user)
	if err != nil {
		return err
	}
	watcher.Watch(s.timelines.Tail, authors...)
	if err := watcher.AwaitTables(ctx, s.timelines.Tail, authors...); err != nil {
		return err
	}

	stream := s.timelines.NewStream(conn, user)
	if err := stream.SendRecent(ctx, authors); err != nil {
		return err
	}
	return watcher.Each(ctx, func(e *eventstore.Event) error {
		if added, ok := live.As[friendapi.FriendAdded](e); ok && !slices.Contains(authors, added.FriendID) {
			authors = append(authors, added.FriendID)
			watcher.Watch(s.timelines.Tail, authors...)
			if err := watcher.AwaitTables(ctx, s.timelines.Tail, added.FriendID); err != nil {
				return err
			}
			// The two logs race: what the friend posted just after the follow may have passed already.
			return stream.SendSince(ctx, []string{added.FriendID}, e.Time)
		}
		if removed, ok := live.As[friendapi.FriendRemoved](e); ok {
			authors = slices.DeleteFunc(authors, func(id string) bool { return id == removed.FriendID })
			watcher.Watch(s.timelines.Tail, authors...)
		}
		return stream.SendEvent(ctx, e)
	})
}
