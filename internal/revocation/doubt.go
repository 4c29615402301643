package revocation

import (
	"context"

	"github.com/chirper/chirper/internal/machine"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A connection is one reading of the log.
type connection struct {
	number int64 // counts them from 1
	hangUp context.CancelFunc
}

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

// Current reports whether the copy has read the log to its end, and is still following it.
func (c *Copy) Current() bool { return c.current.Load() != nil }

// Resolve is [Copy.Check] for a session that is in doubt. An account that is still missing from a fresh copy is
// lost by any clock. The copy keeps that as a revocation, so the doubt doesn't come up again.
func (c *Copy) Resolve(ctx context.Context, s token.Session) (friendapi.Reason, error) {
	if err := c.refresh(ctx); err != nil {
		return "", err
	}
	reason := c.Check(s)
	if reason == friendapi.AccountLost {
		ended := friendapi.TokensEnded{UserID: s.User, First: s.Serial, Last: s.Serial, Reason: reason, Until: s.Expires()}
		c.rewrite(func(l *list) bool { return l.end(ended) })
	}
	return reason, nil
}

// refresh waits until the copy has all that the log has now. It has [Copy.Run] connect again, since that is
// when the copy finds the log's end and notices a restore.
func (c *Copy) refresh(ctx context.Context) error {
	for begun := c.connections.Load(); ; {
		changed := c.changed.Next()
		if current := c.current.Load(); current != nil && current.number > begun {
			return nil
		} else if current != nil {
			current.hangUp()
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *Copy) setCurrent(current *connection) {
	c.current.Store(current)
	c.version.Add(1)
	c.changed.Notify()
}
