package activity

import (
	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// inbox is the state of one user's notifications: the last id given, and the last read.
type inbox struct {
	Last int64 `json:"last"`
	Read int64 `json:"read"`
}

var entity = eventstore.Entity[inbox]{
	Events: []eventstore.Payload{activityapi.Notified{}, activityapi.NotificationsRead{}, friendapi.DataErased{}},
	Apply:  apply,
}

func apply(in inbox, event eventstore.Payload) inbox {
	switch e := event.(type) {
	case activityapi.Notified:
		in.Last = e.ID
	case activityapi.NotificationsRead:
		in.Read = e.UpTo
	}
	return in
}

// notify answers with the id that it gives the notification.
func notify(n activityapi.Notified) eventstore.Decision[inbox, int64] {
	return func(in inbox) (int64, []eventstore.Payload, error) {
		n.ID = in.Last + 1
		return n.ID, []eventstore.Payload{n}, nil
	}
}

// markRead answers with the last id that is read. It never marks what is yet to come.
func markRead(user string, upTo int64) eventstore.Decision[inbox, int64] {
	return func(in inbox) (int64, []eventstore.Payload, error) {
		upTo := min(upTo, in.Last)
		if upTo <= in.Read {
			return in.Read, nil, nil
		}
		return upTo, []eventstore.Payload{activityapi.NotificationsRead{UserID: user, UpTo: upTo}}, nil
	}
}
