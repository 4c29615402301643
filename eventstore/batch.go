package eventstore

import (
	"context"
	"fmt"

	"go.opentelemetry.io/otel/trace"
	"golang.org/x/sync/errgroup"
)

// A Batch collects what handlers write for a run of events, so that it reaches the store in few calls.
type Batch struct {
	// Event is the one being handled.
	Event Event

	generation int
	orders     orders
	spans      []trace.Span // one for each event, which ends when its rows are stored
	rows       map[rowID]Row
	written    []rowID
	told       []func() error // each waits for a command to be committed
	dry        bool           // a fold in memory: it reads no store and sends no command
}

type rowID struct {
	table     TableID
	key, sort string
}

func (c *Consumer) newBatch(generation int) *Batch {
	return &Batch{generation: generation, orders: c.control.current(), rows: map[rowID]Row{}}
}

func (b *Batch) put(id rowID, value []byte) error {
	if id.key == "" || !storable(id.key+id.sort) {
		return fmt.Errorf("table %s can't have the key %.80q and the sort key %.80q", id.table.Name, id.key, id.sort)
	}
	b.rows[id] = Row{Key: id.key, Sort: id.sort, Value: value, Version: b.Event.Offset}
	b.written = append(b.written, id)
	return nil
}

func (b *Batch) flush(ctx context.Context, store Store) error {
	tables := map[TableID][]Row{}
	for id, row := range b.rows {
		tables[id.table] = append(tables[id.table], row)
	}
	var group errgroup.Group
	for table, rows := range tables {
		group.Go(func() error { return store.Put(ctx, table, rows) })
	}
	for _, committed := range b.told {
		group.Go(committed)
	}
	return group.Wait()
}
