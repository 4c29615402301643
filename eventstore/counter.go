package eventstore

import (
	"context"
	"slices"
	"strconv"
)

// A Counter is a table of sums that events of any partition may add to. It keeps a sum for each key and
// partition, and adds those up when it is read.
type Counter struct{ sums *Table[int64] }

// NewCounter adds a counter to a projection. Its name is its table's in the store.
func NewCounter(c *Consumer, name string) Counter { return Counter{NewTable[int64](c, name)} }

// Cached is [Table.Cached].
func (c Counter) Cached(bytes int) Counter { return Counter{c.sums.Cached(bytes)} }

// Add adds to a key's sum, once, however often the event is delivered.
func (c Counter) Add(ctx context.Context, b *Batch, key string, amount int64) error {
	return c.sums.UpdatePart(ctx, b, key, func(sum int64) int64 { return sum + amount })
}

// UpdatePart is [Table.Update] for a key that events of any partition feed. Each partition has a row of
// its own, so scan the key with a limit of [MaxPartitions], and combine its rows. A [Counter] does that
// for one number.
func (t *Table[V]) UpdatePart(ctx context.Context, b *Batch, key string, update func(V) V) error {
	id := rowID{t.name, key, strconv.Itoa(b.Event.Partition)}
	row, err := t.current(ctx, b, id)
	if err != nil || row.Version >= b.Event.Offset && !slices.Contains(b.written, id) {
		return err
	}
	return t.derive(b, id, row, update)
}

// Sums returns the sum of each key.
func (c Counter) Sums(ctx context.Context, keys ...string) (map[string]int64, error) {
	lists, err := c.sums.ScanEach(ctx, keys, Range{Limit: MaxPartitions})
	sums := make(map[string]int64, len(keys))
	for i, list := range lists {
		sums[keys[i]] = 0 // A key may be given twice.
		for _, entry := range list {
			sums[keys[i]] += entry.Value
		}
	}
	return sums, err
}
