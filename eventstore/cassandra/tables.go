package cassandra

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gocql/gocql"
	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

const (
	batchBytes      = 32 << 10 // By default a batch that spans partitions fails at 50 KiB.
	rowOverhead     = 128
	parallelBatches = 4
	valuesPerIn     = 100
)

// CreateTable implements [eventstore.Store].
func (s *Store) CreateTable(ctx context.Context, name string) error {
	return s.create(ctx, name, rowsLayout)
}

// Put implements [eventstore.Store]. A row's version is its write timestamp, so Cassandra's own rule
// that the last write wins keeps the highest version, with no read and no Paxos.
func (s *Store) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return s.PutBatch(ctx, map[eventstore.TableID][]eventstore.Row{table: rows})
}

// PutBatch implements [eventstore.BatchStore].
func (s *Store) PutBatch(ctx context.Context, tables map[eventstore.TableID][]eventstore.Row) error {
	batches, err := s.inBatches(tables)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(parallelBatches)
	for _, inserts := range batches {
		group.Go(func() error {
			return s.exec(ctx, func(ctx context.Context) error {
				batch := s.session.NewBatch(gocql.UnloggedBatch).WithContext(ctx)
				batch.Entries = inserts
				return s.session.ExecuteBatch(batch)
			})
		})
	}
	return ofWrite(group.Wait())
}

// inBatches keeps the rows of a key together, which makes them one mutation. It refuses a row that a node
// would, since that may cost the connection, and with it every other statement in flight.
func (s *Store) inBatches(tables map[eventstore.TableID][]eventstore.Row) (batches [][]gocql.BatchEntry, _ error) {
	room := 0
	for table, rows := range tables {
		insert := `INSERT INTO ` + s.table(table.Name) + ` (generation, key, sort, value) VALUES (?, ?, ?, ?) USING TIMESTAMP ?`
		for _, row := range slices.SortedFunc(slices.Values(rows), func(a, b eventstore.Row) int { return cmp.Compare(a.Key, b.Key) }) {
			if len(row.Value) > storage.MaxValue {
				return nil, fmt.Errorf("a row of %d MiB is %w", len(row.Value)>>20, eventstore.ErrTooLarge)
			}
			size := rowOverhead + len(row.Key) + len(row.Sort) + len(row.Value)
			if size > room {
				batches, room = append(batches, nil), batchBytes
			}
			entry := gocql.BatchEntry{Stmt: insert, Args: []any{table.Generation, row.Key, row.Sort, row.Value, row.Version}}
			batches[len(batches)-1], room = append(batches[len(batches)-1], entry), room-size
		}
	}
	return batches, nil
}

// Get implements [eventstore.Store].
func (s *Store) Get(ctx context.Context, table eventstore.TableID, keys, sorts []string) (rows []eventstore.Row, err error) {
	for sorts := range slices.Chunk(distinct(sorts), valuesPerIn) {
		more, err := s.ofKeys(ctx, table, distinct(keys), ` AND sort IN ?`, sorts)
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

// Scan implements [eventstore.Store].
func (s *Store) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	where, values := "", []any{}
	if r.After != "" {
		where, values = where+` AND sort > ?`, append(values, r.After)
	}
	if r.Before != "" {
		where, values = where+` AND sort < ?`, append(values, r.Before)
	}
	if r.Descending {
		where += ` ORDER BY sort DESC`
	}
	return s.ofKeys(ctx, table, keys, where+` PER PARTITION LIMIT ?`, append(values, r.Limit)...)
}

// ofKeys asks for many keys in each statement. Its answers aren't paged, which Cassandra refuses to do
// for a statement with both IN and ORDER BY.
func (s *Store) ofKeys(ctx context.Context, table eventstore.TableID, keys []string, where string, values ...any) ([]eventstore.Row, error) {
	chunks := slices.Collect(slices.Chunk(keys, valuesPerIn))
	found := make([][]eventstore.Row, len(chunks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelBatches)
	for i, keys := range chunks {
		group.Go(func() error {
			return each(ctx, s, unpaged, rowColumns, func(row eventstore.Row) { found[i] = append(found[i], row) },
				`SELECT key, sort, value, WRITETIME(value) FROM `+s.table(table.Name)+` WHERE generation = ? AND key IN ?`+where,
				append([]any{table.Generation, keys}, values...)...)
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}

func rowColumns(row *eventstore.Row) []any {
	return []any{&row.Key, &row.Sort, &row.Value, &row.Version}
}

// Walk implements [eventstore.Store]. It reads the whole table, a page at a time.
func (s *Store) Walk(ctx context.Context, table eventstore.TableID, visit func(eventstore.Row)) error {
	columns := func(row *storedRow) []any { return append(rowColumns(&row.Row), &row.generation) }
	return each(ctx, s, pageRows, columns, func(row storedRow) {
		if row.generation == table.Generation {
			visit(row.Row)
		}
	}, `SELECT key, sort, value, WRITETIME(value), generation FROM `+s.table(table.Name))
}

// Drop implements [eventstore.Store]. Its tombstones outrank every version.
func (s *Store) Drop(ctx context.Context, table eventstore.TableID) error {
	remove := fmt.Sprintf(`DELETE FROM %s USING TIMESTAMP %d WHERE generation = ? AND key = ?`, s.table(table.Name), int64(math.MaxInt64-1))
	var group errgroup.Group
	group.SetLimit(parallelBatches)
	err := each(ctx, s, pageRows, func(row *storedRow) []any { return []any{&row.generation, &row.Key} }, func(row storedRow) {
		if row.generation == table.Generation {
			group.Go(func() error {
				return s.exec(ctx, func(ctx context.Context) error { return s.query(ctx, remove, row.generation, row.Key).Exec() })
			})
		}
	}, `SELECT DISTINCT generation, key FROM `+s.table(table.Name))
	return cmp.Or(err, group.Wait())
}

type storedRow struct {
	eventstore.Row
	generation int
}
