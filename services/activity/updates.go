package activity

import (
	"context"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/live"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/internal/text"
	"github.com/chirper/chirper/internal/timeline"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// A page can't see pings, so it gets a frame by which to notice a dead connection.
const updatesHeartbeat = 15 * time.Second

// A frame is an Update of web/src/api/types.ts.
type frame = map[string]any

// An updater keeps one open page current. The page resumes by saying how far back its feed reaches,
// and is sent that span as it is now. Replaying events instead would need the other services' logs,
// and those may be down.
type updater struct {
	*service
	conn    *socket.Conn
	user    string
	watcher *live.Watcher
	wanted  struct {
		Oldest time.Time // of the chirps that the page holds
		Watch  []string  // authors on the screen, followed or not
	}
}

func (s *service) updates(ctx context.Context, conn *socket.Conn, user string) (err error) {
	u := &updater{service: s, conn: conn, user: user, watcher: live.NewWatcher()}
	defer u.watcher.Close()
	heartbeat := time.NewTicker(updatesHeartbeat)
	defer heartbeat.Stop()
	for err == nil {
		select {
		case request := <-conn.Frames:
			err = u.subscribe(ctx, request)
		case <-u.watcher.Ready:
			err = u.relayAll(ctx)
		case <-heartbeat.C:
			err = conn.Send(frame{"kind": "heartbeat"})
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

func (u *updater) subscribe(ctx context.Context, request []byte) (err error) {
	u.wanted.Oldest, u.wanted.Watch = time.Time{}, nil
	if err := socket.Decode(request, &u.wanted); err != nil {
		return err
	}
	if u.wanted.Watch, err = text.UserIDs(u.wanted.Watch, text.MaxUsers); err != nil {
		return err
	}
	u.watcher.Watch(u.ownTail, u.user)
	u.watcher.Watch(u.friendTail, u.user)
	return u.sendFeed(ctx)
}

func (u *updater) sendFeed(ctx context.Context) error {
	authors, err := u.settledAuthors(ctx, u.watcher, u.user)
	if err != nil {
		return err
	}
	watched := slices.Concat(authors, u.wanted.Watch)
	u.watcher.Watch(u.friendTail, watched...)
	for _, tail := range []*live.Tail{u.timelines.Tail, u.likeTail} {
		u.watcher.Watch(tail, watched...)
		if err := u.watcher.AwaitTables(ctx, tail, watched...); err != nil {
			return err
		}
	}

	chirps, last, err := u.span(ctx, u.user, authors, u.wanted.Oldest)
	if err != nil {
		return err
	}
	var next *string
	if last != "" {
		next = new(rest.NextPage("/api/activity/"+u.user+"/feed", last, rest.NewestFirst.Usual))
	}
	return u.conn.Send(frame{"kind": "feed", "friends": authors[1:], "chirps": chirps, "next": next})
}

// relayAll sends a new feed once, however many follows have changed.
func (u *updater) relayAll(ctx context.Context) error {
	events, err := u.watcher.Take()
	followsChanged := false
	for i := 0; i < len(events) && err == nil; i++ {
		switch e := events[i]; e.Type {
		case friendapi.FriendAdded{}.EventType(), friendapi.FriendRemoved{}.EventType():
			followsChanged = followsChanged || e.Key == u.user
		default:
			err = u.relay(ctx, e)
		}
	}
	if followsChanged && err == nil {
		return u.sendFeed(ctx)
	}
	return err
}

func (u *updater) relay(ctx context.Context, e *eventstore.Event) error {
	if posted, ok := live.As[chirpapi.ChirpPosted](e); ok {
		one := []timeline.Chirp{timeline.NewChirp(posted)}
		if err := u.timelines.Fill(ctx, u.user, one); err != nil {
			return err
		}
		return u.conn.Send(frame{"kind": "chirp", "chirp": one[0]})
	}
	if deleted, ok := live.As[chirpapi.ChirpDeleted](e); ok {
		return u.conn.Send(frame{"kind": "deleted", "userId": deleted.UserID, "uuid": deleted.UUID})
	}
	if liked, ok := live.As[likeapi.ChirpLiked](e); ok {
		return u.sendLikes(likeapi.Change(liked), e.Offset, true)
	}
	if unliked, ok := live.As[likeapi.ChirpUnliked](e); ok {
		return u.sendLikes(likeapi.Change(unliked), e.Offset, false)
	}
	if changed, ok := live.As[friendapi.ProfileChanged](e); ok {
		return u.conn.Send(frame{"kind": "name", "userId": changed.UserID, "name": changed.Name})
	}
	switch e.Type {
	case activityapi.Notified{}.EventType(), activityapi.NotificationsRead{}.EventType():
		// A notification stays hidden until its chirp is in the tables.
		if _, err := u.timelines.Tail.AwaitTables(ctx); err != nil {
			return err
		}
		return u.conn.Send(frame{"kind": "notifications", "after": rest.Offset(activityapi.Log, e.Partition, e.Offset)})
	}
	return nil
}

func (u *updater) sendLikes(c likeapi.Change, offset int64, liked bool) error {
	return u.conn.Send(frame{"kind": "likes", "userId": c.UserID, "uuid": c.UUID, "likes": c.Likes, "likesOffset": offset, "likerId": c.LikerID, "liked": liked})
}
