package activity

import (
	"context"
	"fmt"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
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
	lists      *eventstore.Table[notifiedAt]           // user, id
	read       *eventstore.Table[int64]                // user
	chirps     *eventstore.Table[chirpapi.ChirpPosted] // chirp
}

func sortByID(id int64) string { return fmt.Sprintf("%012d", id) }

// newNotifications adds a table to the projection of chirps, since a notification names its chirp by key
// and timelines are ordered by time.
func newNotifications(store eventstore.Store, log eventstore.Source, chirps *eventstore.Consumer, people people) notifications {
	c := eventstore.NewProjection(store, "notifications", log)
	n := notifications{
		projection: c,
		people:     people,
		lists:      eventstore.NewTable[notifiedAt](c, "notifications"),
		read:       eventstore.NewTable[int64](c, "notifications_read"),
		chirps:     eventstore.NewTable[chirpapi.ChirpPosted](chirps, "chirps"),
	}
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e activityapi.Notified) error {
		return n.lists.Put(b, e.UserID, sortByID(e.ID), notifiedAt{e, b.Event.Time})
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e activityapi.NotificationsRead) error {
		return n.read.Put(b, e.UserID, "", e.UpTo)
	})
	eventstore.On(chirps, func(_ context.Context, b *eventstore.Batch, e chirpapi.ChirpPosted) error {
		return n.chirps.Put(b, b.Event.Key, "", e)
	})
	eventstore.On(chirps, func(_ context.Context, b *eventstore.Batch, _ chirpapi.ChirpDeleted) error {
		return n.chirps.Delete(b, b.Event.Key, "")
	})
	return n
}

// maxScans bounds the work for one page, since anyone can pile up hidden notifications.
const maxScans = 5

// page reads on past hidden notifications, and gives up with a short page if there are very many. If
// more may remain, last is the sort key to go on from.
func (n notifications) page(ctx context.Context, user string, page eventstore.Range) (list []notification, last string, err error) {
	wanted := page.Limit
	page.Limit++
	for range maxScans {
		entries, err := n.lists.Scan(ctx, user, page)
		if err != nil {
			return nil, "", err
		}
		shown, err := n.show(ctx, user, entries)
		if err != nil {
			return nil, "", err
		}
		if list = append(list, shown...); len(list) > wanted {
			return list[:wanted], sortByID(list[wanted-1].ID), nil
		}
		if len(entries) < page.Limit {
			return list, "", nil
		}
		last = entries[len(entries)-1].Sort
		page = page.Past(last)
		page.Limit = kit.NewestFirst.Max
	}
	return list, last, nil
}

// show hides those about a chirp that is deleted or unknown: the like service takes likes of any uuid.
// It also hides those about a chirp that is older than the account: a mention of an id that nobody had yet.
func (n notifications) show(ctx context.Context, user string, entries []eventstore.Entry[notifiedAt]) (shown []notification, err error) {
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
	chirps, err := n.chirps.Lookup(ctx, keys...)
	if err != nil {
		return nil, err
	}
	joined, err := n.people.joined.Lookup(ctx, user)
	if err != nil {
		return nil, err
	}
	read, err := n.read.Lookup(ctx, user)
	for _, entry := range entries {
		e := entry.Value
		one := notification{ID: e.ID, Kind: e.Kind, ActorID: e.ActorID, ActorName: names[e.ActorID], Time: e.Time, Read: e.ID <= read[user].Value}
		if chirp, known := chirps[e.Chirp]; known && (e.Kind != activityapi.Mention || !chirp.Value.Timestamp.Before(joined[user].Value)) {
			one.Chirp = &chirp.Value
		}
		if e.Chirp == "" || one.Chirp != nil {
			shown = append(shown, one)
		}
	}
	return shown, err
}
