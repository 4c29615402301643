package revocation

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/machine"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// InDoubt reports whether a reason from [Copy.Check] may be wrong. Calling an account lost compares two
// machines' clocks. So a sign-in that seems a little older than the copy may in truth be newer, with its
// account's event still on the way.
func (c *Copy) InDoubt(s token.Session, reason friendapi.Reason) bool {
	if reason != friendapi.AccountLost {
		return false
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return s.Began().After(c.list.AsOf.Add(-machine.MaxSkew)) && c.list.reason(s.User, s.Serial) == ""
}

// Resolve is [Copy.Check] for a session that is in doubt. It waits until the copy has reached the log's present
// end. An account that is missing even then is lost by any clock, and the copy keeps that as a revocation.
func (c *Copy) Resolve(ctx context.Context, log eventstore.Source, s token.Session) (friendapi.Reason, error) {
	heads, err := log.Heads(ctx)
	for err == nil {
		changed := c.changed.Next()
		c.mu.RLock()
		reason, cursor := c.list.check(s), c.list.Cursor
		c.mu.RUnlock()
		if reason != friendapi.AccountLost {
			return reason, nil
		}
		if cursor.Covers(heads) && cursor.Check(ctx, log) == nil { // The copy may not have noticed a restore yet.
			ended := friendapi.TokensEnded{UserID: s.User, First: s.Serial, Last: s.Serial, Reason: reason, Until: s.Expires()}
			c.rewrite(func(l *list) bool { return l.end(ended) })
			return reason, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return "", err
}
