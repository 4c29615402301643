package locator

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"
)

// Refused begins the text of every error that [Client.Refusal] returns.
const Refused = "the gateway refuses this instance"

// A verdict is a gateway's last word on this instance.
type verdict struct {
	refusal  string    // empty if the gateway accepts it
	polledAt time.Time // zero unless the gateway polls
}

// Refusal returns why the instance gets no requests, such as a route clash or a wrong secret. It is nil
// unless one gateway refuses the instance and none accepts it, so that a single misconfigured gateway
// can't take every instance out of service.
//
// A gateway that is away keeps its last verdict, so its restart changes nobody's readiness. The result
// must not affect [Instance.Ready]: a gateway judges only ready instances, so the instance would flap.
func (c *Client) Refusal() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, gateway := range slices.Sorted(maps.Keys(c.verdicts)) {
		if c.verdicts[gateway].refusal == "" {
			return nil
		}
		err = fmt.Errorf("%s: %s", Refused, c.verdicts[gateway].refusal)
	}
	return err
}

func (c *Client) record(gateway string, v verdict) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch v.refusal {
	case c.verdicts[gateway].refusal: // Only a change is logged.
	case "":
		slog.Info("the gateway accepts this instance now", "gateway", gateway)
	default:
		slog.Error(Refused, "gateway", gateway, "reason", v.refusal)
	}
	if c.verdicts == nil {
		c.verdicts = map[string]verdict{}
	}
	c.verdicts[gateway] = v

	// A gateway that polls is known by an id, and comes back from a restart with a new one.
	maps.DeleteFunc(c.verdicts, func(_ string, other verdict) bool {
		return !other.polledAt.IsZero() && v.polledAt.Sub(other.polledAt) > heartbeatTimeout
	})
}

// accepts reports whether the gateway sends requests to an instance.
func (v view) accepts(id string) bool {
	return slices.ContainsFunc(v.List, func(i Instance) bool { return i.ID == id && i.Ready })
}
