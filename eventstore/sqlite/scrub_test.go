package sqlite_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/sqlite"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// marksIn returns the marks, such as <17>, that are anywhere in a database's files.
func marksIn(t *testing.T, path string) map[string]bool {
	marks := map[string]bool{}
	for _, file := range []string{path, path + "-wal"} {
		content, err := os.ReadFile(file)
		check(t, err)
		for _, mark := range regexp.MustCompile(`<\d{6}>`).FindAll(content, -1) {
			marks[string(mark)] = true
		}
	}
	return marks
}

// Rows of many sizes come in random order, so that they move between pages, and some overflow.
func TestScrubLeavesNoByteOfAnOverwrittenValueAndHarmsNoOther(t *testing.T) {
	path, table := filepath.Join(t.TempDir(), "store.db"), eventstore.TableID{Name: "rows"}
	store, err := sqlite.Open(t.Context(), path)
	check(t, err)
	defer store.Close()
	check(t, store.CreateTable(t.Context(), table.Name))
	random, current := rand.New(rand.NewPCG(1, 2)), map[string][]byte{}
	for round := range 4 {
		var rows []eventstore.Row
		for i := range 1000 {
			version := round*1000 + i + 1
			value := bytes.Repeat(fmt.Appendf(nil, "<%06d>", version), 2+random.IntN(2<<random.IntN(9)))
			rows = append(rows, eventstore.Row{Key: fmt.Sprint(random.IntN(1500)), Value: value, Version: int64(version)})
			current[rows[i].Key] = value
		}
		check(t, store.Put(t.Context(), table, rows))
		check(t, store.Scrub(t.Context()))

		left := marksIn(t, path)
		check(t, store.Walk(t.Context(), table, func(row eventstore.Row) {
			if delete(left, string(row.Value[:8])); !bytes.Equal(row.Value, current[row.Key]) {
				t.Fatalf("row %s has changed", row.Key)
			}
		}))
		if len(left) > 0 {
			t.Fatalf("round %d leaves %d old values in the files", round, len(left))
		}
	}
	var verdict string
	var count int
	if check(t, plain(t, path).QueryRow(`SELECT *, (SELECT count(*) FROM rows) FROM pragma_integrity_check`).Scan(&verdict, &count)); verdict != "ok" || count != len(current) {
		t.Errorf("%d of %d rows: %s", count, len(current), verdict)
	}
}

// plain opens a file as format 1 did, which left deleted values where they were.
func plain(t *testing.T, path string) *sql.DB {
	db, err := sql.Open("sqlite", path+"?_pragma=journal_mode(WAL)&_pragma=secure_delete(OFF)")
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestScrubEmptiesTheFreePagesOfAFileOfFormat1(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.db")
	old := plain(t, path)
	_, err := old.Exec(`CREATE TABLE rows (value); INSERT INTO rows VALUES (?)`, bytes.Repeat([]byte("<000001>"), 5000))
	check(t, err)
	store, err := sqlite.Open(t.Context(), path)
	check(t, err)
	defer store.Close()
	_, err = old.Exec(`PRAGMA wal_checkpoint; UPDATE rows SET value = '<000002>'`) // The older program still runs.
	check(t, err)

	check(t, store.Scrub(t.Context()))
	if marks := marksIn(t, path); len(marks) != 1 || !marks["<000002>"] {
		t.Errorf("the files have %v", marks)
	}
}
