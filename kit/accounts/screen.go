package accounts

import (
	"context"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A Reason is why a reader is not shown a user. Reasons combine as bits, and zero is none.
type Reason uint8

// The reasons.
const (
	Hidden  Reason = 1 << iota // the account is not active, so nobody sees it
	Blocked                    // by the reader, or the other way round
	Muted                      // by the reader
)

// A Screen has one reader's reasons not to see some users, by id. It may know of other users too.
type Screen map[string]Reason

// Sees reports whether the reader may see a user's chirps.
func (s Screen) Sees(id string) bool { return s[id]&(Hidden|Blocked) == 0 }

// Hears reports whether a user belongs in the reader's feed and notifications.
func (s Screen) Hears(id string) bool { return s[id] == 0 }

// Screen returns a reader's screen for some users. The reader is empty if nobody is signed in.
func (d *Directory) Screen(ctx context.Context, reader string, ids ...string) (Screen, error) {
	states, err := d.states.Lookup(ctx, ids...)
	if err != nil {
		return nil, err
	}
	screen := Screen{}
	for id, state := range states {
		if state.Value != friendapi.Active {
			screen[id] = Hidden
		}
	}
	rules, err := d.rulesOf(ctx, reader, ids)
	for _, rule := range rules {
		other, reason := rule.Sort[strings.LastIndex(rule.Sort, " ")+1:], Blocked
		if strings.HasPrefix(rule.Sort, mutes) {
			reason = Muted
		}
		screen[other] |= reason
	}
	return screen, err
}

// rulesOf reads all of a reader's rules if they are few, since that can be cached.
func (d *Directory) rulesOf(ctx context.Context, reader string, ids []string) ([]eventstore.Entry[bool], error) {
	const few = 256
	if reader == "" || len(ids) == 0 {
		return nil, nil
	}
	rules, err := d.rules.Scan(ctx, reader, eventstore.Range{Limit: few})
	if len(rules) < few {
		return rules, err
	}
	var sorts []string
	for _, id := range ids {
		sorts = append(sorts, blocks+id, blockedBy+id, mutes+id)
	}
	return d.rules.Get(ctx, []string{reader}, sorts)
}
