package activity

import (
	"context"
	"slices"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/kit/text"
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
	wanted  struct {
		Oldest time.Time // of the chirps that the page holds
		Watch  []string  // authors on the screen, followed or not
	}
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
			err = p.subscribe(ctx, request)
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

func (p *page) subscribe(ctx context.Context, request []byte) (err error) {
	p.wanted.Oldest, p.wanted.Watch = time.Time{}, nil
	if err := kit.DecodeFrame(request, &p.wanted); err != nil {
		return err
	}
	if p.wanted.Watch, err = text.UserIDs(p.wanted.Watch, text.MaxUsers); err != nil {
		return err
	}
	return p.sendFeed(ctx)
}

// sendFeed subscribes to the feed's authors, and only then reads their chirps.
func (p *page) sendFeed(ctx context.Context) error {
	authors, err := p.people.authors(ctx, p.user)
	if err == nil {
		err = p.changes.WatchFairly(ctx, slices.Concat(authors, p.wanted.Watch, []string{private(p.user)})...)
	}
	if err != nil {
		return err
	}
	chirps, last, err := p.span(ctx, p.user, authors, p.wanted.Oldest)
	if err != nil {
		return err
	}
	var next *string
	if last != "" {
		next = new(kit.NextPage("/api/activity/"+p.user+"/feed", last, kit.NewestFirst.Default))
	}
	return p.socket.Send(frame{"kind": "feed", "friends": authors[1:], "chirps": chirps, "next": next})
}

func (p *page) sendUpdates(ctx context.Context) error {
	frames, gap := p.changes.Take()
	if err := live.Send(ctx, p.socket, p.user, frames); err != nil || !gap {
		return err
	}
	return p.sendFeed(ctx)
}
