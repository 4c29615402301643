package eventstore

import (
	"context"
	"fmt"
	"hash/crc32"

	"go.opentelemetry.io/otel/trace"

	"github.com/chirper/chirper/eventstore/internal/flush"
	"github.com/chirper/chirper/eventstore/internal/panics"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// A Batch collects what handlers write for a run of events, so that it reaches the store in few calls.
type Batch struct {
	// Event is the one being handled.
	Event Event

	consumer   *Consumer
	generation int
	owner      bool        // of the partition
	fold       *comparison // If set, the batch reads earlier rows from there, and not from the store.
	unsure     bool        // The handlers may have left out rows that another instance wrote.

	rows     map[rowID]pendingRow
	written  []rowID        // by this event
	commands []func() error // each waits for one to be committed
	erasures []Event
	spans    []trace.Span // one for each event, which ends when its rows are stored
}

type rowID struct{ table, key, sort string }

type pendingRow struct {
	Row
	origin
}

// An origin is the lowest and the highest partition that wrote a row, with a checksum of its last value.
type origin struct {
	low, high int
	checksum  uint32
}

func (c *Consumer) newBatch(generation int, owner bool) *Batch {
	return &Batch{consumer: c, generation: generation, owner: owner, rows: map[rowID]pendingRow{}}
}

func (b *Batch) handle(ctx context.Context, e Event) error {
	b.Event, b.written = e, b.written[:0]
	if e.Erases && b.fold == nil {
		b.erasures = append(b.erasures, e)
	}
	handlers := b.consumer.handlers[e.Type]
	if len(handlers) == 0 || skips(b.consumer.control.Known(), b.generation, e.ID) {
		return nil
	}
	ctx = b.startSpan(ctx)
	for _, handle := range handlers {
		if err := panics.Catch(func() error { return handle(ctx, b) }); err != nil {
			return blame(e, err)
		}
	}
	return nil
}

// put fails if a row has had two partitions and two values. A fold knows that of every row, and a worker
// of those that its process wrote last.
func (b *Batch) put(id rowID, value []byte) error {
	if id.key == "" || !storage.ValidKey(id.key+id.sort) {
		return fmt.Errorf("table %s can't have the key %.80q and the sort key %.80q", id.table, id.key, id.sort)
	}
	pending, known := b.rows[id]
	if b.fold != nil && !known {
		pending, known = b.fold.recall(id)
	}
	earlier, own := pending.origin, origin{b.Event.Partition, b.Event.Partition, crc32.ChecksumIEEE(value)}
	if conflict, found := b.consumer.conflicts.Load(id); found && b.fold == nil {
		earlier, known = conflict.(origin), true
	} else if b.fold == nil {
		earlier, known, _ = b.consumer.origins.PeekOrAdd(id, own)
	}
	if known {
		own.low, own.high = min(own.low, earlier.low), max(own.high, earlier.high)
		if own.low != own.high && own.checksum != earlier.checksum {
			b.consumer.conflicts.Store(id, earlier) // So the event goes on failing, however many rows follow.
			return errTwoPartitions(id, own.low, own.high)
		} else if b.fold == nil {
			b.consumer.origins.Add(id, own)
		}
	}
	b.rows[id], b.written = pendingRow{Row{id.key, id.sort, value, b.Event.Offset}, own}, append(b.written, id)
	return nil
}

func errTwoPartitions(id rowID, one, other int) error {
	return fmt.Errorf("row %.80q %.80q of table %s is written from partitions %d and %d, whose offsets can't be compared: "+
		"give each partition a row of its own, as a Counter does", id.key, id.sort, id.table, min(one, other), max(one, other))
}

// A write is a row on its way to a table.
type write struct {
	table TableID
	Row
}

// flush returns when the rows can be read and the commands are committed.
func (b *Batch) flush(ctx context.Context, flusher *flush.Flusher[write]) error {
	writes := make([]write, 0, len(b.rows))
	for id, row := range b.rows {
		writes = append(writes, write{TableID{id.table, b.generation}, row.Row})
	}
	if len(writes) > 0 {
		writes = append(writes, offsetRow(b.consumer.highWaterKey(), b.generation, b.Event))
	}
	err := flusher.Write(ctx, writes)
	for i := 0; i < len(b.commands) && err == nil; i++ {
		err = b.commands[i]()
	}
	if len(b.erasures) > 0 && err == nil {
		err = b.consumer.afterErasures(ctx, b.erasures)
	}
	return err
}

func putWrites(store Store) func(context.Context, []write) error {
	return func(ctx context.Context, writes []write) error {
		tables := map[TableID][]Row{}
		for _, w := range writes {
			tables[w.table] = append(tables[w.table], w.Row)
		}
		return PutBatch(ctx, store, tables)
	}
}
