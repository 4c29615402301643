package eventstore

import (
	"context"
	"encoding/json"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/retry"
)

const (
	awaitPoll = 25 * time.Millisecond // for partitions that only another process applies

	// maxFeedLag is how long a change feed may be behind the stored offsets before it reports a gap.
	maxFeedLag = 500 * time.Millisecond
)

type storedOffset struct {
	Epoch     string `json:"epoch"`
	Partition int    `json:"partition"`
	Offset    int64  `json:"offset"`
}

// Await waits until the tables hold every event up to the wanted offsets, whichever process applies them.
func (c *Consumer) Await(ctx context.Context, wanted Offsets) error {
	first, later := time.Duration(0), awaitPoll
	if c.feed.hasListeners() {
		first, later = maxFeedLag, maxFeedLag // This process applies every partition, so it need hardly ask.
	}
	for patience := first; !c.feed.await(ctx, wanted, patience); patience = later {
		if _, err := c.Stored(ctx); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return err
		}
	}
	return nil
}

// AwaitReceived is Await for the events that have reached this process. It asks the source nothing.
func (c *Consumer) AwaitReceived(ctx context.Context) error {
	if heads := c.received.Load(); heads != nil {
		return c.Await(ctx, (*heads)())
	}
	return nil
}

// Stored returns the consumer's stored offsets. Its tables hold every event up to there.
func (c *Consumer) Stored(ctx context.Context) (stored Cursor, err error) {
	err = c.read(ctx, func(generation int) (err error) {
		if stored, err = c.stored(ctx, generation); err == nil && c.feed.hasListeners() && !c.feed.await(ctx, stored.Offsets, maxFeedLag) {
			err = ctx.Err() // A caller that leaves is no reason for a gap.
		}
		if err == nil {
			c.feed.skipTo(generation, stored.Offsets)
		}
		return err
	})
	return stored, err
}

func (c *Consumer) stored(ctx context.Context, generation int) (Cursor, error) {
	rows, err := c.store.Scan(ctx, TableID{storage.OffsetsTable, generation}, []string{c.name}, Range{Limit: MaxPartitions})
	cursor := Cursor{Offsets: Offsets{}}
	for _, row := range rows {
		var stored storedOffset
		if err := json.Unmarshal(row.Value, &stored); err != nil {
			return Cursor{}, err
		}
		cursor.Epoch, cursor.Offsets[stored.Partition] = stored.Epoch, stored.Offset
	}
	return cursor, err
}

// pollOffsets finds the gap in a change feed whose process gets no events, while another goes on writing rows.
func (c *Consumer) pollOffsets(ctx context.Context) {
	for c.feed.hasListeners() && retry.Pause(ctx, pollInterval) {
		try, cancel := context.WithTimeout(ctx, storage.Timeout)
		_, _ = c.Stored(try)
		cancel()
	}
}
