package sqlite

import (
	"context"
	"database/sql"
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
	tx, err := s.write.BeginTx(ctx, nil)
	if err != nil {
		return unavailable(err)
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit.
	put, err := tx.PrepareContext(ctx, `INSERT INTO `+quote(table.Name)+` VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET value = excluded.value, version = excluded.version WHERE excluded.version > version`)
	if err != nil {
		return unavailable(err)
	}
	defer put.Close()
	for _, row := range rows {
		if _, err := put.ExecContext(ctx, table.Generation, row.Key, row.Sort, string(row.Value), row.Version); err != nil {
			return unavailable(err)
		}
	}
	return unavailable(tx.Commit())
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
