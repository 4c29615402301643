package search

import (
	"context"
	"database/sql"
	"strings"
)

// version counts the changes to how a text becomes terms and tags. A query finds only what was indexed by its own rules.
const version = "1"

// Words are cut and folded before FTS5 sees them. Its ascii tokenizer only has to split them at spaces.
// The check keeps out the rows of a process of another version, which shares the file during an upgrade.
const schema = `
	CREATE TABLE IF NOT EXISTS offsets (name TEXT PRIMARY KEY, epoch TEXT NOT NULL, offsets TEXT NOT NULL);
	CREATE TABLE IF NOT EXISTS histories (name TEXT PRIMARY KEY, history TEXT NOT NULL);
	CREATE TABLE IF NOT EXISTS scrubs (id INTEGER PRIMARY KEY AUTOINCREMENT);
	CREATE TABLE IF NOT EXISTS {table} (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, body TEXT NOT NULL, tags TEXT NOT NULL,
		version INTEGER NOT NULL CHECK (version = ` + version + `));
	CREATE INDEX IF NOT EXISTS {table}_tagged ON {table} (id, tags) WHERE tags != '';
	CREATE VIRTUAL TABLE IF NOT EXISTS {table}_terms USING fts5 (terms, columnsize = 0, tokenize = "ascii tokenchars '#@_-'");`

const dropSchema = `
	DROP TABLE IF EXISTS offsets; DROP TABLE IF EXISTS histories; DROP TABLE IF EXISTS {table}; DROP TABLE IF EXISTS {table}_terms;`

func forTable(table, statement string) string { return strings.ReplaceAll(statement, "{table}", table) }

// createTables first empties a file of another version, so that it is built again from the logs.
func createTables(ctx context.Context, tx *sql.Tx) error {
	var found string
	if err := tx.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&found); err != nil {
		return err
	}
	statements := schema
	if found != version {
		statements = dropSchema + schema + `PRAGMA user_version = ` + version + `;`
	}
	_, err := tx.ExecContext(ctx, forTable(chirpsTable, statements)+forTable(peopleTable, statements))
	return err
}
