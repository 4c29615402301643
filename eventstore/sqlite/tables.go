package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"strings"

	"github.com/chirper/chirper/eventstore"
)

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// CreateTable implements [eventstore.Store].
func (s *Store) CreateTable(ctx context.Context, name string) error {
	_, err := s.write.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS `+quote(name)+` (
		generation INTEGER, key TEXT, sort TEXT, value TEXT NOT NULL, version INTEGER NOT NULL,
		PRIMARY KEY (generation, key, sort)) WITHOUT ROWID`)
	return unavailable(err)
}

// Put implements [eventstore.Store].
func (s *Store) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return unavailable(put(ctx, s.write, map[eventstore.TableID][]eventstore.Row{table: rows}))
}

// PutBatch implements [eventstore.BatchStore]. It doesn't wait for the disk. The write-ahead log is
// read back in order, so a power cut loses only its end, and the next synced write syncs all before it.
func (s *Store) PutBatch(ctx context.Context, tables map[eventstore.TableID][]eventstore.Row) error {
	conn, err := s.write.Conn(ctx)
	if err != nil {
		return unavailable(err)
	}
	defer conn.Close()
	if _, err = conn.ExecContext(ctx, `PRAGMA synchronous = NORMAL`); err == nil {
		err = put(ctx, conn, tables)
	}
	if _, failed := conn.ExecContext(context.WithoutCancel(ctx), `PRAGMA synchronous = FULL`); failed != nil {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // No commit may use this connection.
	}
	return unavailable(err)
}

type transactor interface {
	BeginTx(context.Context, *sql.TxOptions) (*sql.Tx, error)
}

func put(ctx context.Context, db transactor, tables map[eventstore.TableID][]eventstore.Row) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit.
	for table, rows := range tables {
		upsert, err := tx.PrepareContext(ctx, `INSERT INTO `+quote(table.Name)+` VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET value = excluded.value, version = excluded.version WHERE excluded.version > version`)
		for i := 0; i < len(rows) && err == nil; i++ { // The end of the transaction closes the statement.
			_, err = upsert.ExecContext(ctx, table.Generation, rows[i].Key, rows[i].Sort, string(rows[i].Value), rows[i].Version)
		}
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}

// Get implements [eventstore.Store].
func (s *Store) Get(ctx context.Context, table eventstore.TableID, keys, sorts []string) (rows []eventstore.Row, err error) {
	if len(keys) == 0 || len(sorts) == 0 {
		return nil, nil
	}
	keyList, _ := json.Marshal(keys)
	sortList, _ := json.Marshal(sorts)
	err = s.rows(ctx, table, func(row eventstore.Row) { rows = append(rows, row) },
		`AND key IN (SELECT value FROM json_each(?)) AND sort IN (SELECT value FROM json_each(?))`, string(keyList), string(sortList))
	return rows, err
}

// Scan implements [eventstore.Store].
func (s *Store) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) (rows []eventstore.Row, err error) {
	where, args := `AND key = ?`, []any{table.Generation, "each key"}
	if r.After != "" {
		where, args = where+` AND sort > ?`, append(args, r.After)
	}
	if r.Before != "" {
		where, args = where+` AND sort < ?`, append(args, r.Before)
	}
	where += ` ORDER BY sort`
	if r.Descending {
		where += ` DESC`
	}
	scan, err := s.read.PrepareContext(ctx, selectRows(table)+where+` LIMIT ?`)
	if err != nil {
		return nil, unavailable(err)
	}
	defer scan.Close()
	args = append(args, r.Limit)
	for _, key := range keys {
		args[1] = key
		found, err := scan.QueryContext(ctx, args...)
		if err = each(found, err, asRows(func(row eventstore.Row) { rows = append(rows, row) })); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Walk implements [eventstore.Store].
func (s *Store) Walk(ctx context.Context, table eventstore.TableID, visit func(eventstore.Row)) error {
	return s.rows(ctx, table, visit, "")
}

// Drop implements [eventstore.Store].
func (s *Store) Drop(ctx context.Context, table eventstore.TableID) error {
	_, err := s.write.ExecContext(ctx, `DELETE FROM `+quote(table.Name)+` WHERE generation = ?`, table.Generation)
	return unavailable(err)
}

func (s *Store) rows(ctx context.Context, table eventstore.TableID, visit func(eventstore.Row), where string, args ...any) error {
	return s.query(ctx, asRows(visit), selectRows(table)+where, append([]any{table.Generation}, args...)...)
}

func selectRows(table eventstore.TableID) string {
	return `SELECT key, sort, value, version FROM ` + quote(table.Name) + ` WHERE generation = ? `
}

func asRows(visit func(eventstore.Row)) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		var row eventstore.Row
		if err := rows.Scan(&row.Key, &row.Sort, &row.Value, &row.Version); err != nil {
			return err
		}
		visit(row)
		return nil
	}
}
