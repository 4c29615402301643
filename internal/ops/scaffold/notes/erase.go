package main

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// Redact names the event's personal fields. An item's name is an id: it stays, in the log and in the rows' keys.
func (e *ItemWritten) Redact() { e.Text = "" }

// ListErased says that a user's account was deleted. It lists the items, so the projection can drop their rows.
type ListErased struct {
	Items []string `json:"items"`
}

func (ListErased) EventType() string { return "ListErased" }

// Erases makes the event redact all earlier ones of its entity.
func (ListErased) Erases() {}

// erasureEvents are the entity's too. The second is the service's answer to the saga that deletes an account.
var erasureEvents = []eventstore.Payload{ListErased{}, friendapi.DataErased{}}

// eraseList is a decision that changes nothing the second time.
func eraseList(l list) (bool, []eventstore.Payload, error) {
	if len(l) == 0 {
		return false, nil, nil
	}
	return true, []eventstore.Payload{ListErased{Items: slices.Sorted(maps.Keys(l))}}, nil
}

// joinErasure makes the deletion of every account wait until this service has erased the user's list.
func (s *service) joinErasure(service *kit.Service, projection *eventstore.Consumer) {
	eventstore.On(projection, func(_ context.Context, b *eventstore.Batch, e ListErased) (err error) {
		for _, name := range e.Items {
			err = cmp.Or(err, s.items.Delete(b, b.Event.Key, name))
		}
		return err
	})
	participant := erasure.Join(s.env, service, s.lists, func(ctx context.Context, user string) error {
		return erasure.Execute(ctx, s.lists, user, eraseList)
	})
	// A write that was in flight may land after that.
	erasure.Undo(participant, func(user string, _ ItemWritten) (string, eventstore.Decision[list, bool]) {
		return user, eraseList
	})
}
