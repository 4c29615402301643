// Package revocation is a gateway's copy of which tokens have ended. Revocations are events in the friend
// service's log. The copy follows that log, so checking a token is two lookups in memory, unless it is [Copy.InDoubt].
//
// The copy is also kept in a file, for a gateway that restarts while the friend service is down, and
// gateways that can't reach that service exchange their copies.
package revocation

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/machine"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A list is what a stretch of the log says about tokens.
type list struct {
	// Ended has each user's revocations. Nothing but time takes one back, not even a restore that loses its event.
	Ended map[string][]friendapi.TokensEnded `json:"ended,omitempty"`

	// Accounts says which account has each id. A restore leaves no event for the accounts that it loses,
	// so they can only be told from knowing those that exist.
	Accounts map[string]int64 `json:"accounts"`

	Cursor eventstore.Cursor `json:"cursor"`

	// AsOf is a time by which no account is missing. It is zero until the log has been read to its end.
	AsOf time.Time `json:"asOf,omitzero"`
}

func newList() *list {
	return &list{Ended: map[string][]friendapi.TokensEnded{}, Accounts: map[string]int64{}}
}

// listOf returns what some events say, which come after a cursor.
func listOf(after eventstore.Cursor, events []eventstore.Event) (*list, error) {
	l := newList()
	l.Cursor = after
	l.Cursor.Advance(events)
	for _, e := range events {
		var err error
		switch e.Type {
		case friendapi.UserCreated{}.EventType():
			var created friendapi.UserCreated
			err = json.Unmarshal(e.Data, &created)
			l.Accounts[created.UserID] = created.Account
		case friendapi.TokensEnded{}.EventType():
			var ended friendapi.TokensEnded
			err = json.Unmarshal(e.Data, &ended)
			l.end(ended)
		}
		if err != nil {
			return nil, fmt.Errorf("event %s: %w", e.ID, err)
		}
	}
	return l, nil
}

// check returns why a session has ended, or "". A session that began after AsOf may be of an account
// whose event is still on its way, and passes.
func (l *list) check(s token.Session) friendapi.Reason {
	account, exists := l.Accounts[s.User]
	belongs := s.Account == token.AnyAccount || exists && s.Belongs(account)
	if !belongs && (s.Account < account || s.Began().Before(l.AsOf)) {
		return friendapi.AccountLost
	}
	return l.reason(s.User, s.Serial)
}

// reason gives the latest of several, and SignedOut only if there is no other.
func (l *list) reason(user string, serial int64) friendapi.Reason {
	var found friendapi.TokensEnded
	for _, e := range l.Ended[user] {
		outranks := found.Reason == friendapi.SignedOut || e.Reason != friendapi.SignedOut && e.Last >= found.Last
		if e.Covers(serial) && (found.Reason == "" || outranks) {
			found = e
		}
	}
	return found.Reason
}

// end adds a revocation, in the place of those that it includes. It reports whether that was news.
func (l *list) end(e friendapi.TokensEnded) bool {
	includes := func(a, b friendapi.TokensEnded) bool {
		return a.Reason == b.Reason && a.Covers(b.First) && a.Covers(b.Last)
	}
	held := l.Ended[e.UserID]
	if hasExpired(e) || slices.ContainsFunc(held, func(h friendapi.TokensEnded) bool { return includes(h, e) }) {
		return false
	}
	l.Ended[e.UserID] = append(slices.DeleteFunc(held, func(h friendapi.TokensEnded) bool { return includes(e, h) }), e)
	return true
}

func (l *list) endAll(other *list) (news bool) {
	for _, revocations := range other.Ended {
		for _, e := range revocations {
			news = l.end(e) || news
		}
	}
	return news
}

// extend adds the stretch of the log that comes next.
func (l *list) extend(next *list) {
	l.endAll(next)
	maps.Copy(l.Accounts, next.Accounts)
	if l.Cursor = next.Cursor; !next.AsOf.IsZero() {
		l.AsOf = next.AsOf
	}
}

// merge adds another reading of the log from its start. The two may be of different histories, so it takes
// the accounts of the later one, and the revocations of both. It reports whether anything changed.
func (l *list) merge(other *list) bool {
	news := l.endAll(other)
	if !other.AsOf.After(l.AsOf) {
		return news
	}
	l.replaceAccounts(other)
	return true
}

func (l *list) replaceAccounts(other *list) {
	l.Accounts, l.Cursor, l.AsOf = other.Accounts, other.Cursor, other.AsOf
}

func (l *list) dropExpired() {
	for user, revocations := range l.Ended {
		if l.Ended[user] = slices.DeleteFunc(revocations, hasExpired); len(l.Ended[user]) == 0 {
			delete(l.Ended, user)
		}
	}
}

func hasExpired(e friendapi.TokensEnded) bool { return machine.Now().After(e.Until) }
