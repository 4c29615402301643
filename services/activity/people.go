package activity

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// people is this service's own copy of what a feed needs from the friend service.
type people struct {
	projection *eventstore.Consumer
	follows    *eventstore.Table[bool]      // user, friend
	names      *eventstore.Table[string]    // user
	joined     *eventstore.Table[time.Time] // user
}

func newPeople(store eventstore.Store, friendLog eventstore.Source) people {
	c := eventstore.NewProjection(store, "people", friendLog)
	p := people{
		projection: c,
		follows:    eventstore.NewTable[bool](c, "follows").Cached(32 << 20),
		names:      eventstore.NewTable[string](c, "names").Cached(8 << 20),
		joined:     eventstore.NewTable[time.Time](c, "joined"),
	}
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.UserCreated) error {
		return errors.Join(p.names.Put(b, e.UserID, "", e.Name), p.joined.Put(b, e.UserID, "", b.Event.Time))
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.ProfileChanged) error {
		return p.names.Put(b, e.UserID, "", e.Name)
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.FriendAdded) error {
		return p.follows.Put(b, e.UserID, e.FriendID, true)
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.FriendRemoved) error {
		return p.follows.Delete(b, e.UserID, e.FriendID)
	})
	return p
}

// authors returns those whose chirps are in a user's feed: the user first, then their friends.
func (p people) authors(ctx context.Context, user string) ([]string, error) {
	follows, err := p.follows.Scan(ctx, user, eventstore.Range{Limit: text.MaxUsers})
	authors := []string{user}
	for _, follow := range follows {
		authors = append(authors, follow.Sort)
	}
	return authors, err
}

// namesOf gives the id for a name that has not arrived yet.
func (p people) namesOf(ctx context.Context, ids []string) (map[string]string, error) {
	known, err := p.names.Lookup(ctx, ids...)
	names := map[string]string{}
	for _, id := range ids {
		names[id] = cmp.Or(known[id].Value, id)
	}
	return names, err
}
