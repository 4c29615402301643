// Package accounts is a read model of whom a reader must not be shown: accounts that are suspended or
// deleted, and those that they block, are blocked by or mute.
//
// Each service that needs it builds its own from the friend service's log, so it holds while that
// service is down.
package accounts

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// The prefixes of a rule's sort key, which ends in the other user's id. A block has a row for each of
// the two users, and both come from the blocker's events, so each row is fed by one partition.
const blocks, blockedBy, mutes = "blocks ", "blocked by ", "mutes "

// A Directory is the read model. Its Projection must be among the service's consumers. A nil Directory
// hides nobody.
type Directory struct {
	Projection *eventstore.Consumer

	states *eventstore.Table[friendapi.State] // user
	rules  *eventstore.Table[bool]            // user, prefix and other user
}

// New returns a directory that is kept in store, or nil if there is no log to build it from.
func New(store eventstore.Store, friendLog eventstore.Source) *Directory {
	if friendLog == nil {
		return nil
	}
	c := eventstore.NewProjection(store, "accounts", friendLog)
	d := &Directory{
		Projection: c,
		states:     eventstore.NewTable[friendapi.State](c, "account_states").Cached(16 << 20),
		rules:      eventstore.NewTable[bool](c, "account_rules").Cached(16 << 20),
	}
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.AccountStateChanged) error {
		return d.states.Put(b, e.UserID, "", e.State)
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.UserBlocked) error {
		return errors.Join(d.rules.Put(b, e.UserID, blocks+e.OtherID, true), d.rules.Put(b, e.OtherID, blockedBy+e.UserID, true))
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.UserUnblocked) error {
		return errors.Join(d.rules.Delete(b, e.UserID, blocks+e.OtherID), d.rules.Delete(b, e.OtherID, blockedBy+e.UserID))
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.UserMuted) error {
		return d.rules.Put(b, e.UserID, mutes+e.OtherID, true)
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e friendapi.UserUnmuted) error {
		return d.rules.Delete(b, e.UserID, mutes+e.OtherID)
	})
	return d
}

// State returns what has become of an account. One that is unknown counts as active.
func (d *Directory) State(ctx context.Context, id string) (friendapi.State, error) {
	if d == nil {
		return friendapi.Active, nil
	}
	states, err := d.states.Lookup(ctx, id)
	return cmp.Or(states[id].Value, friendapi.Active), err
}

// And returns the directory's projection and a service's other consumers.
func (d *Directory) And(others ...*eventstore.Consumer) []*eventstore.Consumer {
	if d == nil {
		return others
	}
	return append(others, d.Projection)
}

// After is [kit.After] for a route that reads the directory as well as some other read models.
func (d *Directory) After(others ...kit.Awaiter) func(http.Handler) http.Handler {
	if d == nil {
		return kit.After(others...)
	}
	return kit.After(append(others, d.Projection)...)
}
