package eventstore

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// A Store is all that this package needs of a database: slots that can be filled once, and rows of
// which the highest version wins. It has Cassandra's shape, and package storetest is its full contract.
//
// An error that may pass wraps [ErrUnavailable]. A write that fails may have happened, or happen later,
// except for an Append whose error also wraps [ErrUnwritable].
type Store interface {
	// Append puts data in the slot if the slot is empty. It returns what the slot now holds: data,
	// or what was there. Once it has returned, that is durable and every read sees it.
	Append(ctx context.Context, slot Slot, data []byte) (held []byte, err error)

	// Settle finishes or rules out any Append to the slot that was left halfway.
	Settle(ctx context.Context, slot Slot) error

	// Commits returns filled slots of one partition in order, starting at from. It may stop short
	// of limit although there are more.
	Commits(ctx context.Context, from Slot, limit int) ([]Commit, error)

	// CreateTable makes a table unless it exists. Many processes may call it at once. A name is
	// lower-case letters, digits and underscores.
	CreateTable(ctx context.Context, name string) error

	// Put writes each row unless the table has it at a higher version. The rows are not written
	// atomically, and the same version must always have the same value.
	Put(ctx context.Context, table TableID, rows []Row) error

	// Get returns, in any order, the rows that have one of the keys and one of the sort keys.
	Get(ctx context.Context, table TableID, keys, sorts []string) ([]Row, error)

	// Scan returns, for each of the keys, its rows that lie in the range, ordered by the bytes of their
	// sort keys. The rows of different keys may be mixed. No key is given twice.
	Scan(ctx context.Context, table TableID, keys []string, r Range) ([]Row, error)

	// Walk visits every row, in any order.
	Walk(ctx context.Context, table TableID, visit func(Row)) error

	// Drop deletes every row of one generation, which must not be used again.
	Drop(ctx context.Context, table TableID) error

	// Close releases the connection.
	Close() error
}

// A BatchStore is a Store that can write to several tables in one statement. Projections use it.
type BatchStore interface {
	Store

	// PutBatch is Put for each table. Its rows are derived from a log, so they need not be on disk when
	// it returns, as long as a crash never keeps a later write and loses them.
	PutBatch(ctx context.Context, tables map[TableID][]Row) error
}

// PutBatch writes to several tables: in one statement if the store is a [BatchStore], and else in one for each.
func PutBatch(ctx context.Context, store Store, tables map[TableID][]Row) error {
	if batching, can := store.(BatchStore); can && len(tables) > 0 {
		return batching.PutBatch(ctx, tables)
	}
	var group errgroup.Group
	for table, rows := range tables {
		group.Go(func() error { return store.Put(ctx, table, rows) })
	}
	return group.Wait()
}

// A Slot is a place for one commit. Each partition of a log numbers its slots from 1.
type Slot struct {
	Log       string
	Partition int
	Number    int64
}

// A Commit is a filled slot.
type Commit struct {
	Number int64
	Data   []byte // JSON
}

// A TableID names one generation of a table.
type TableID struct {
	Name       string
	Generation int
}

// A Row is stored with the other rows of its Key, which is never empty, in the order of Sort.
type Row struct {
	Key, Sort string
	Value     []byte // JSON
	Version   int64  // from 1
}

// A Range selects sort keys.
type Range struct {
	After, Before string // exclusive; empty means unbounded
	Descending    bool
	Limit         int // for each key; at least 1
}

// Past returns what is left of the range for a reader that has come as far as sort.
func (r Range) Past(sort string) Range {
	if r.Descending {
		r.Before = sort
	} else {
		r.After = sort
	}
	return r
}
