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
	return s.Began().After(c.list.AsOf.Add(-machine.MaxSkew))
}

// Current reports whether the copy has read the log to its end, and is still following it.
func (c *Copy) Current() bool { return c.current.Load() != nil }

// Refresh waits until the copy has all that the log has now, which settles a doubt without any clock. It has
// [Copy.Run] connect again, since that is when the copy finds the log's end and notices a restore.
func (c *Copy) Refresh(ctx context.Context) error {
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
