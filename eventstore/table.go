package eventstore

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chirper/chirper/eventstore/internal/cache"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

const (
	// deleted is the value of a tombstone. The row stays, with its version, so that a late repeat of
	// the write before it can't bring it back.
	deleted = "null"

	// Beside each row that Update derives is one with this before its key. Its version, less one, is the
	// partition that feeds the row.
	claimPrefix = "\x01fed by:"
)

// A Table is a read model: values of type V, found by a key and ordered by a sort key.
//
// Offsets of different partitions can't be compared, so each row must be written by events of one
// partition only. Keep what comes from elsewhere in rows of its own, and join them when reading, as a
// [Counter] does. [Consumer.Verify] reports a row that two partitions gave different values. The handler
// fails too: always in Update, and in Put if its process wrote the other value among its last 1,024 rows.
type Table[V any] struct {
	consumer *Consumer
	name     string
	cache    *cache.Cache[Entry[V]]
}

// An Entry is a row of a Table.
type Entry[V any] struct {
	Key, Sort string
	Value     V
	Version   int64 // the offset of the event that wrote it
}

// SortKey returns a sort key that orders rows by a number from 0 up, such as an event's offset. Sort
// keys are compared as text, in which 10 would come before 9.
func SortKey(n int64) string { return fmt.Sprintf("%019d", n) }

// NewTable adds a table to a projection. Its name is the table's in the store.
func NewTable[V any](c *Consumer, name string) *Table[V] {
	if c.kind == "reactor" {
		panic("eventstore: the reactor " + c.name + " can't have a table: make a projection for " + name)
	}
	c.schema.Tables = append(c.schema.Tables, name)
	return &Table[V]{consumer: c, name: name}
}

// Put sets a row.
func (t *Table[V]) Put(b *Batch, key, sort string, value V) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	} else if len(data) > storage.MaxValue {
		return fmt.Errorf("row %.80q %.80q of table %s is %w", key, sort, t.name, ErrTooLarge)
	}
	return b.put(rowID{t.name, key, sort}, data)
}

// Delete removes a row.
func (t *Table[V]) Delete(b *Batch, key, sort string) error {
	return b.put(rowID{t.name, key, sort}, []byte(deleted))
}

// Update derives a row from its last value, or else from the zero V. If the row already includes this
// event, update is not called. So call Update once for each event and row, and let update do nothing
// but compute the value.
func (t *Table[V]) Update(ctx context.Context, b *Batch, key, sort string, update func(V) V) error {
	id, claim := rowID{t.name, key, sort}, rowID{t.name, claimPrefix + key, sort}
	row, err := t.current(ctx, b, id, claim)
	switch claimed := int(b.rows[claim].Version - 1); {
	case err != nil:
		return err
	case claimed >= 0 && claimed != b.Event.Partition:
		return errTwoPartitions(id, claimed, b.Event.Partition)
	case row.Version >= b.Event.Offset:
		b.unsure = true
		return nil
	}
	b.rows[claim] = pendingRow{Row: Row{claim.key, sort, []byte(deleted), int64(b.Event.Partition + 1)}}
	return t.derive(b, id, row, update)
}

// current returns a row as the batch has it. If that has none, the row and any others are read into it.
func (t *Table[V]) current(ctx context.Context, b *Batch, id rowID, others ...rowID) (Row, error) {
	if row, pending := b.rows[id]; pending {
		return row.Row, nil
	} else if b.fold != nil {
		for _, id := range append(others, id) {
			if row, written := b.fold.recall(id); written {
				b.rows[id] = row
			}
		}
		return b.rows[id].Row, nil
	}
	keys := convert(append(others, id), func(id rowID) string { return id.key })
	stored, err := t.consumer.store.Get(ctx, TableID{t.name, b.generation}, keys, []string{id.sort})
	for _, row := range stored {
		b.rows[rowID{t.name, row.Key, row.Sort}] = pendingRow{Row: row}
	}
	return b.rows[id].Row, err
}

func (t *Table[V]) derive(b *Batch, id rowID, from Row, update func(V) V) error {
	var value V
	if from.Value != nil {
		if err := json.Unmarshal(from.Value, &value); err != nil {
			return err
		}
	}
	return t.Put(b, id.key, id.sort, update(value))
}
