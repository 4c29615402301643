package search

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
)

// writeChanges writes the terms last, and in the order of their ids: FTS5 starts a new segment
// whenever an id is lower than the one before.
func writeChanges(ctx context.Context, tx *sql.Tx, table string, changes []change) error {
	var err error
	prepare := func(statement string) *sql.Stmt {
		prepared, failure := tx.PrepareContext(ctx, forTable(table, statement)) // The transaction closes it.
		err = errors.Join(err, failure)
		return prepared
	}
	var (
		find        = prepare(`SELECT id FROM {table} WHERE key = ?`)
		remove      = prepare(`DELETE FROM {table} WHERE id = ?1; DELETE FROM {table}_terms WHERE rowid = ?1`)
		insert      = prepare(`INSERT INTO {table} VALUES (?, ?, ?, ?, ` + version + `) ON CONFLICT DO NOTHING`)
		insertTerms = prepare(`INSERT INTO {table}_terms (rowid, terms) VALUES (?, ?)`)
	)
	if err != nil {
		return err
	}
	terms := map[int64]string{}
	for _, c := range changes {
		var id int64
		if err = find.QueryRowContext(ctx, c.key).Scan(&id); err == nil {
			delete(terms, id)
			_, err = remove.ExecContext(ctx, id)
		}
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if c.document != nil {
			if id, err = insertAtFreeID(ctx, insert, c); err != nil {
				return err
			}
			terms[id] = c.terms
		}
	}
	for _, id := range slices.Sorted(maps.Keys(terms)) {
		if _, err := insertTerms.ExecContext(ctx, id, terms[id]); err != nil {
			return err
		}
	}
	return nil
}

func insertAtFreeID(ctx context.Context, insert *sql.Stmt, c change) (int64, error) {
	for id := c.id; ; id += idStep {
		result, err := insert.ExecContext(ctx, id, c.key, c.body, c.tags)
		if err != nil {
			return 0, err
		}
		if inserted, err := result.RowsAffected(); err != nil || inserted > 0 {
			return id, err
		}
	}
}
