package activity

import (
	"context"
	"fmt"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A notification is one as the API shows it.
type notification struct {
	ID        int64                 `json:"id"`
	Kind      string                `json:"kind"`
	ActorID   string                `json:"actorId"`
	ActorName string                `json:"actorName"`
	Time      time.Time             `json:"time"`
	Read      bool                  `json:"read"`
	Chirp     *chirpapi.ChirpPosted `json:"chirp,omitempty"`
}

type notifiedAt struct {
	activityapi.Notified
	Time time.Time `json:"time"`
}

// notifications is the projection of each user's list.
type notifications struct {
	projection *eventstore.Consumer
	people     people
	timelines  *timeline.Timelines
	lists      *eventstore.Table[notifiedAt] // user, id
	read       *eventstore.Table[int64]      // user
}

func sortByID(id int64) string { return fmt.Sprintf("%012d", id) }

func newNotifications(store eventstore.Store, log eventstore.Source, timelines *timeline.Timelines, people people) notifications {
	c := eventstore.NewProjection(store, "notifications", log)
	n := notifications{
		projection: c,
		people:     people,
		timelines:  timelines,
		lists:      eventstore.NewTable[notifiedAt](c, "notifications"),
		read:       eventstore.NewTable[int64](c, "notifications_read"),
	}
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e activityapi.Notified) error {
		return n.lists.Put(b, e.UserID, sortByID(e.ID), notifiedAt{e, b.Event.Time})
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e activityapi.NotificationsRead) error {
		return n.read.Put(b, e.UserID, "", e.UpTo)
	})
	return n
}

// page returns a page of those that a user is shown. If more may remain, last is the sort key to go on from.
func (n notifications) page(ctx context.Context, user string, page eventstore.Range) (list []notification, last string, err error) {
	return kit.Sift(kit.Rows(ctx, n.lists, user, page), page.Limit, func(entries []eventstore.Entry[notifiedAt]) (kit.Sieve[notifiedAt, notification], error) {
		return n.sieve(ctx, user, entries)
	})
}

// sieve hides those from someone whom the user is not to hear. It hides those about a chirp that is deleted
// or unknown: the like service takes likes of any uuid. It also hides those about a chirp that is older than
// the account: a mention of an id that nobody had yet.
func (n notifications) sieve(ctx context.Context, user string, entries []eventstore.Entry[notifiedAt]) (kit.Sieve[notifiedAt, notification], error) {
	var actors, keys []string
	for _, entry := range entries {
		if actors = append(actors, entry.Value.ActorID); entry.Value.Chirp != "" {
			keys = append(keys, entry.Value.Chirp)
		}
	}
	names, err := n.people.namesOf(ctx, actors)
	if err != nil {
		return nil, err
	}
	screen, err := n.timelines.Accounts.Screen(ctx, user, actors...)
	if err != nil {
		return nil, err
	}
	chirps, err := n.timelines.Find(ctx, keys...)
	if err != nil {
		return nil, err
	}
	joined, err := n.people.joined.Lookup(ctx, user)
	if err != nil {
		return nil, err
	}
	read, err := n.read.Lookup(ctx, user)
	return func(entry eventstore.Entry[notifiedAt]) (notification, bool) {
		e := entry.Value
		one := notification{ID: e.ID, Kind: e.Kind, ActorID: e.ActorID, ActorName: names[e.ActorID], Time: e.Time, Read: e.ID <= read[user].Value}
		chirp, known := chirps[e.Chirp]
		if known && !chirp.Value.Deleted && (e.Kind != activityapi.Mention || !chirp.Value.Timestamp.Before(joined[user].Value)) {
			one.Chirp = &chirp.Value.ChirpPosted
		}
		return one, screen.Hears(e.ActorID) && (e.Chirp == "" || one.Chirp != nil)
	}, err
}
