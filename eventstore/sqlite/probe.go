package sqlite

import (
	"context"
	"database/sql"
	"net/url"
	"path/filepath"
)

// IsStore reports whether a file is a store that can be read. Unlike [Open], it changes no file.
func IsStore(ctx context.Context, path string) bool {
	path, err := filepath.Abs(path)
	if err != nil {
		return false
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}).String())
	if err != nil {
		return false
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, `SELECT log, part, slot, data FROM commits LIMIT 1`)
	return err == nil
}
