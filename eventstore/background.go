package eventstore

import "context"

// This file has what a long task needs, which runs beside the consumers and not in a handler.

// Owns reports whether an entity's partition falls to this process now. Two processes may both think so
// for a moment, so use it to save repeated work, and make that work idempotent.
func (l *Log) Owns(key string) bool { return l.owned(PartitionOf(key, len(l.partitions))) }

// CatchUp returns when the tables hold all that the log had at the call, and are not being rebuilt. It
// fails if the source is away, or the consumer is paused or stuck.
func (c *Consumer) CatchUp(ctx context.Context) error {
	heads, err := c.catchUp(ctx)
	if err == nil {
		_, err = c.refresh(ctx) // This process may still be reading the generation before a rebuild.
	}
	if err != nil {
		return err
	}
	return c.Await(ctx, heads)
}

// IsReactor reports whether the consumer came from [NewReactor].
func (c *Consumer) IsReactor() bool { return c.kind == "reactor" }
