package search

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A container with a read-only root has no folder for such a file. SQLite would open one from about 60 MB,
// and keep it until the transaction ends.
func TestEmptyingALargeIndexOpensNoTemporaryFile(t *testing.T) {
	f := &file{path: filepath.Join(t.TempDir(), "search.db")}
	if err := f.open(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer f.close()
	for _, statement := range []string{`INSERT INTO chirps VALUES (1, 'ballast', zeroblob(80e6), '', ` + version + `)`, `DROP TABLE chirps`} {
		err := f.write(t.Context(), func(tx *sql.Tx) error {
			before := namelessFiles()
			_, err := tx.ExecContext(t.Context(), statement)
			if namelessFiles() > before {
				t.Errorf("%s opened a temporary file", statement)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// namelessFiles counts those that this process has open.
func namelessFiles() (count int) {
	open, _ := filepath.Glob("/proc/self/fd/*")
	for _, link := range open {
		if target, _ := os.Readlink(link); strings.HasSuffix(target, " (deleted)") {
			count++
		}
	}
	return count
}
