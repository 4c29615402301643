package sqlite_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/sqlite"
	"github.com/chirper/chirper/eventstore/storetest"
)

func TestStore(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a folder? 100% #1", "store.db")
	storetest.Run(t, func() (eventstore.Store, error) { return sqlite.Open(t.Context(), path) })
	if _, err := os.Stat(path); err != nil {
		t.Errorf("the file is not where it was asked for: %v", err)
	}
}

func TestAFileThatIsNoDatabaseIsRefusedForGood(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.db")
	if err := os.WriteFile(path, []byte(strings.Repeat("not a database\n", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := sqlite.Open(t.Context(), path)
	if err == nil || errors.Is(err, eventstore.ErrUnavailable) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v; want a lasting error that names the file", err)
	}
}
