package eventstore

import (
	"context"
	"encoding/json"
)

// deleted is the value of a deleted row. The row stays, with its version, so that a late repeat of
// the write before it can't bring it back.
const deleted = "null"

// A Table is a read model: values of type V, found by a key and ordered by a sort key.
//
// Offsets of different partitions can't be compared, so each row must be written by events of one
// partition only. Keep what comes from elsewhere in rows of its own, and join them when reading.
type Table[V any] struct {
	consumer *Consumer
	name     string
	cache    *tableCache[V]
}

// An Entry is a row of a Table.
type Entry[V any] struct {
	Key, Sort string
	Value     V
	Version   int64 // the offset of the event that wrote it
}

// NewTable adds a table to a consumer. Its name is the table's in the store.
func NewTable[V any](c *Consumer, name string) *Table[V] {
	c.tables = append(c.tables, name)
	return &Table[V]{consumer: c, name: name}
}

func (t *Table[V]) row(b *Batch, key, sort string) rowID {
	return rowID{TableID{t.name, b.generation}, key, sort}
}

// Put sets a row.
func (t *Table[V]) Put(b *Batch, key, sort string, value V) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return b.put(t.row(b, key, sort), data)
}

// Delete removes a row.
func (t *Table[V]) Delete(b *Batch, key, sort string) error {
	return b.put(t.row(b, key, sort), []byte(deleted))
}

// Update derives a row, such as a total, from its last value or else the zero V. It does nothing if
// the row already includes this event, so call it once for each event and row.
func (t *Table[V]) Update(ctx context.Context, b *Batch, key, sort string, update func(V) V) error {
	row, pending := b.rows[t.row(b, key, sort)]
	if !pending && !b.dry {
		stored, err := t.consumer.store.Get(ctx, TableID{t.name, b.generation}, []string{key}, []string{sort})
		if err != nil {
			return err
		}
		if len(stored) > 0 {
			row = stored[0]
		}
	}
	if row.Version >= b.Event.Offset {
		return nil
	}
	var value V
	if row.Value != nil {
		if err := json.Unmarshal(row.Value, &value); err != nil {
			return err
		}
	}
	return t.Put(b, key, sort, update(value))
}
