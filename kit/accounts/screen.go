package accounts

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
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

// A Rule is [Screen.Sees] or [Screen.Hears].
type Rule func(s Screen, id string) bool

// Keep returns those of some users that pass a rule, for a reader.
func (d *Directory) Keep(ctx context.Context, reader string, rule Rule, ids []string) ([]string, error) {
	screen, err := d.Screen(ctx, reader, ids...)
	if len(screen) == 0 {
		return ids, err
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !rule(screen, id) }), err
}

// Screen returns a reader's screen for some users. The reader is empty if nobody is signed in.
func (d *Directory) Screen(ctx context.Context, reader string, ids ...string) (Screen, error) {
	if d == nil {
		return Screen{}, nil
	}
	states, err := d.states.ScanEach(ctx, ids, eventstore.Range{Limit: 2}) // as Lookup does, without its map
	if err != nil {
		return nil, err
	}
	screen := Screen{}
	for i, state := range states {
		if len(state) > 0 && state[0].Value != friendapi.Active {
			screen[ids[i]] = Hidden
		}
	}
	rules, err := d.rulesOf(ctx, reader, ids)
	for _, rule := range rules {
		other, reason := parse(rule)
		screen[other] |= reason
	}
	return screen, err
}

// Blocked reports whether either of two users has blocked the other. It reads the first one's rules, so
// name first the one who is asked about more often.
func (d *Directory) Blocked(ctx context.Context, user, other string) (bool, error) {
	if d == nil {
		return false, nil
	}
	rules, err := d.rulesOf(ctx, user, []string{other})
	return slices.ContainsFunc(rules, func(rule eventstore.Entry[bool]) bool {
		about, reason := parse(rule)
		return about == other && reason == Blocked
	}), err
}

var blocked = kit.NewProblem("blocked", http.StatusForbidden)

// AcrossBlock returns the problem "blocked", for someone who has acted on another user. Like any 403, it is not stored.
func AcrossBlock(other string) error {
	return blocked.Errorf("you have blocked %s, or they have blocked you", other)
}

// CheckBlock fails with [AcrossBlock] if there is a block between someone who acts and the other.
func (d *Directory) CheckBlock(ctx context.Context, actor, other string) error {
	found, err := d.Blocked(ctx, other, actor)
	if found {
		return AcrossBlock(other)
	}
	return err
}

func parse(rule eventstore.Entry[bool]) (other string, _ Reason) {
	if other, muted := strings.CutPrefix(rule.Sort, mutes); muted {
		return other, Muted
	}
	return rule.Sort[strings.LastIndex(rule.Sort, " ")+1:], Blocked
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
