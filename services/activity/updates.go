package activity

import (
	"context"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/live"
)

// A page can't see pings, so it gets a frame by which to notice a dead connection.
const updatesHeartbeat = 15 * time.Second

// A page is the socket of one open page. The page resumes by saying how far back its feed reaches, and is
// sent that span as it is now. Replaying events instead would need the other services' logs, and those
// may be down.
type page struct {
	*service
	socket  *kit.Socket
	user    string
	changes *live.Subscriber[live.Frame]
	wanted  wish
}

func (s *service) keepPageCurrent(ctx context.Context, socket *kit.Socket, user string) (err error) {
	p, follows := &page{service: s, socket: socket, user: user, changes: s.updates.Subscribe()}, s.follows.Subscribe()
	defer p.changes.Close()
	defer follows.Close()
	heartbeat := time.NewTicker(updatesHeartbeat)
	defer heartbeat.Stop()
	for err == nil {
		select {
		case request := <-socket.Frames:
			follows.Watch(user)
			if p.wanted, err = readWish(request); err == nil {
				err = p.sendFeed(ctx)
			}
		case <-p.changes.Ready:
			err = p.sendUpdates(ctx)
		case <-follows.Ready:
			if times, gap := follows.Take(); len(times) > 0 || gap {
				err = p.sendFeed(ctx)
			}
		case <-heartbeat.C:
			err = socket.Send(frame{"kind": "heartbeat"})
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

// sendFeed subscribes to the feed's authors, and only then reads their chirps.
func (p *page) sendFeed(ctx context.Context) error {
	authors, err := p.people.authors(ctx, p.user)
	if err == nil {
		err = p.changes.WatchFairly(ctx, p.wanted.topics(p.user, authors)...)
	}
	if err != nil {
		return err
	}
	friends, err := p.accounts.Keep(ctx, p.user, accounts.Screen.Sees, authors[1:])
	if err != nil {
		return err
	}
	chirps, next, err := p.span(ctx, p.user, p.wanted)
	if err != nil {
		return err
	}
	return p.socket.Send(frame{"kind": "feed", "friends": friends, "chirps": chirps, "next": next})
}

func (p *page) sendUpdates(ctx context.Context) error {
	frames, gap := p.changes.Take()
	if err := live.Send(ctx, p.socket, p.user, frames); err != nil || !gap {
		return err
	}
	return p.sendFeed(ctx)
}
