package eventstore

import (
	"context"
	"encoding/json"
	"strconv"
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
	ID        string `json:"id,omitempty"`
}

// offsetRow puts an event's place under a key of the offsets table. Its version keeps it from moving back.
func offsetRow(key string, generation int, e Event) write {
	value := storage.Marshal(storedOffset{e.Epoch, e.Partition, e.Offset, e.ID})
	return write{TableID{storage.OffsetsTable, generation}, Row{Key: key, Sort: strconv.Itoa(e.Partition), Value: value, Version: e.Offset}}
}

// highWaterKey is for the last event whose rows may be in the tables. A crash leaves those ahead of the
// stored offset, so that alone would miss a restore to a point between the two.
func (c *Consumer) highWaterKey() string { return "written:" + c.name }

// Await waits until the tables hold every event up to the wanted offsets, whichever process applies them.
// With none wanted it doesn't wait, but fails if the tables come from a history that the log has lost.
func (c *Consumer) Await(ctx context.Context, wanted Offsets) error {
	for c.control.Known().IsLost(c.feed.generation()) { // Its offsets are those of other events.
		if len(wanted) == 0 {
			return ErrHistoryDiverged
		} else if !retry.Pause(ctx, awaitPoll) {
			return ctx.Err()
		}
	}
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

// Heads returns where the log ends now. It first makes sure that the consumer has noticed any restore, so
// the tables are current once [Consumer.Await] has reached these offsets.
func (c *Consumer) Heads(ctx context.Context) (Cursor, error) {
	if err := c.checkHistory(ctx); err != nil {
		return Cursor{}, err
	}
	return c.heads(ctx)
}

// AwaitReceived is Await for the events that have reached this process. It asks the source nothing.
func (c *Consumer) AwaitReceived(ctx context.Context) error {
	if heads := c.received.Load(); heads != nil {
		return c.Await(ctx, (*heads)())
	}
	return nil
}

// HasReachedSource reports whether the consumer has been connected to its source since this process started.
func (c *Consumer) HasReachedSource() bool {
	if heads := c.received.Load(); heads != nil && len((*heads)()) > 0 {
		c.reached.Store(true)
	}
	return c.reached.Load()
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
	return c.cursorUnder(ctx, c.name, generation)
}

func (c *Consumer) cursorUnder(ctx context.Context, key string, generation int) (Cursor, error) {
	rows, err := c.store.Scan(ctx, TableID{storage.OffsetsTable, generation}, []string{key}, Range{Limit: MaxPartitions})
	cursor := Cursor{Offsets: Offsets{}, Last: map[int]string{}}
	for _, row := range rows {
		var stored storedOffset
		if err := json.Unmarshal(row.Value, &stored); err != nil {
			return Cursor{}, err
		}
		cursor.Epoch, cursor.Offsets[stored.Partition], cursor.Last[stored.Partition] = stored.Epoch, stored.Offset, stored.ID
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

// resume returns where a worker goes on, once it is sure that the source has every event in the tables.
func (w *worker) resume(ctx context.Context) (Cursor, error) {
	from, err := w.stored(ctx, w.generation)
	if from.Only = []int{w.partition}; err != nil || len(w.schema.Tables) == 0 {
		return from, err
	}
	written, err := w.cursorUnder(ctx, w.highWaterKey(), w.generation)
	if err == nil && written.Offsets[w.partition] > from.Offsets[w.partition] {
		err = written.Check(ctx, w.source)
	}
	return from, err
}
