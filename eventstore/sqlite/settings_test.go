package sqlite

import (
	"path/filepath"
	"testing"
)

// SQLite passes over a pragma that is misspelled, and only macOS would show what fullfsync does.
func TestThePragmasHaveTakenEffect(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "store.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for pragma, want := range map[string]int{"synchronous": 2, "fullfsync": 1, "temp_store": 2} {
		var got int
		if err := s.write.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got); got != want {
			t.Errorf("%s is %d (%v); want %d", pragma, got, err, want)
		}
	}
}
