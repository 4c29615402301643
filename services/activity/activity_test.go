package activity

import (
	"testing"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/services/activity/activityapi"
)

type events = eventtest.Events

func TestInbox(t *testing.T) {
	notified := func(id int64) activityapi.Notified { return activityapi.Notified{UserID: "wren", ID: id} }
	read := func(upTo int64) activityapi.NotificationsRead {
		return activityapi.NotificationsRead{UserID: "wren", UpTo: upTo}
	}

	eventtest.Decisions(t, entity, eventtest.Cases[inbox, int64]{
		"ids count up": {
			Given: events{notified(1)},
			When:  notify(notified(0)),
			Then:  events{notified(2)}, Answer: 2,
		},
		"reading stops at the last one": {
			Given: events{notified(1), notified(2)},
			When:  markRead("wren", 9),
			Then:  events{read(2)}, Answer: 2,
		},
		"reading never goes back": {
			Given: events{notified(1), notified(2), read(2)},
			When:  markRead("wren", 1), Answer: 2,
		},
	})
}
