package formats_test

import (
	"archive/zip"
	"database/sql"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestWhatAReleaseStoredOpensWhole(t *testing.T) {
	testenv.Slow(t)
	if *newSample != "" {
		makeSample(t, filepath.Join("testdata", *newSample+".zip"))
	}
	samples, _ := filepath.Glob("testdata/*.zip")
	if len(samples) == 0 {
		t.Fatal("there is no sample")
	}
	for _, path := range samples {
		t.Run(filepath.Base(path)+"/sqlite", func(t *testing.T) {
			sample := unpack(t, path)
			wantWhole(t, sample, systemtest.StartIn(t, sample, sampleFlags...))
		})
		t.Run(filepath.Base(path)+"/export", func(t *testing.T) {
			sample, data := unpack(t, path), t.TempDir()
			export, err := os.Open(filepath.Join(sample, "export.jsonl"))
			check(t, err)
			defer export.Close()
			restore := systemtest.Command("import", "--data", data)
			restore.Stdin = export
			_, err = systemtest.Output(restore)
			check(t, err)
			wantWhole(t, sample, systemtest.StartIn(t, data, sampleFlags...))
		})
		t.Run(filepath.Base(path)+"/cassandra", func(t *testing.T) {
			sample, store, data := unpack(t, path), testenv.CassandraURL(t), t.TempDir()
			stored := logs
			if hasFormat2(sample) {
				stored = append(stored, "media")
				check(t, os.Rename(filepath.Join(sample, "pictures"), filepath.Join(data, "pictures")))
			}
			for _, log := range stored {
				copyToCassandra(t, filepath.Join(sample, log+".db"), filepath.Base(store)+"_"+log)
			}
			system := systemtest.StartIn(t, data, append(sampleFlags, "--store", store)...)
			system.Store = store
			wantWhole(t, sample, system)
			if path == samples[0] { // Starting a system on Cassandra is costly, so this one serves twice.
				t.Run("and erasure leaves no row of it", func(t *testing.T) { eraseSample(t, system) })
			}
		})
	}
}

func unpack(t *testing.T, path string) (folder string) {
	archive, err := zip.OpenReader(path)
	check(t, err)
	defer archive.Close()
	folder = t.TempDir()
	check(t, os.CopyFS(folder, archive))
	return folder
}

func wantWhole(t *testing.T, sample string, system *systemtest.System) {
	var then map[string]any
	stored, err := os.ReadFile(filepath.Join(sample, "answers.json"))
	check(t, err)
	check(t, json.Unmarshal(stored, &then))

	// A command of long ago comes again, and must change nothing.
	wren := apitest.New(system.URL).SignIn(t, "wren", apitest.Password)
	wren.With("Idempotency-Key", "early").Retry(t, "PUT", earlyLike, nil).Want(t, http.StatusOK)
	all := answers(t, system)
	if hasFormat2(sample) {
		maps.Copy(all, format2Answers(t, system))
	}
	for what, now := range all {
		if !includes(now, then[what]) {
			t.Errorf("%s is\n%v\nand was\n%v", what, now, then[what])
		}
	}
	if likes := wren.Like(t, apitest.Chirp{UserID: "wren", UUID: likedUUID}); likes != 2 {
		t.Errorf("a new like makes %d", likes)
	}
}

// includes lets a later release add fields.
func includes(now, then any) bool {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range then {
			if !includes(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := now.([]any)
		return slices.EqualFunc(items, then, includes)
	}
	return reflect.DeepEqual(now, then)
}

// copyToCassandra lays a sample's rows out as formats 1 and 2 do, with none of the driver's code.
func copyToCassandra(t *testing.T, file, keyspace string) {
	session := connect(t)
	db, err := sql.Open("sqlite", file)
	check(t, err)
	defer db.Close()
	run := func(statement string, values ...any) {
		check(t, session.Query(strings.ReplaceAll(statement, "@", keyspace), values...).Exec())
	}

	run(`CREATE KEYSPACE @ WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}`)
	run(`CREATE TABLE @.commits (log text, part int, segment bigint, slot bigint, data text, PRIMARY KEY ((log, part, segment), slot))`)
	for _, row := range rowsOf(t, db, `SELECT log, part, (slot - 1) / 512, slot, data FROM commits`) {
		run(`INSERT INTO @.commits (log, part, segment, slot, data) VALUES (?, ?, ?, ?, ?) IF NOT EXISTS`, row...)
	}
	for _, name := range rowsOf(t, db, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'commits'`) {
		table := name[0].(string)
		run(`CREATE TABLE @.` + table + ` (generation int, key text, sort text, value text, PRIMARY KEY ((generation, key), sort))`)
		for _, row := range rowsOf(t, db, `SELECT generation, key, sort, value, version FROM `+table) {
			run(`INSERT INTO @.`+table+` (generation, key, sort, value) VALUES (?, ?, ?, ?) USING TIMESTAMP ?`, row...)
		}
	}
}

func rowsOf(t *testing.T, db *sql.DB, query string) (all [][]any) {
	rows, err := db.Query(query)
	check(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	check(t, err)
	for rows.Next() {
		row, into := make([]any, len(columns)), make([]any, len(columns))
		for i := range row {
			into[i] = &row[i]
		}
		check(t, rows.Scan(into...))
		all = append(all, row)
	}
	check(t, rows.Err())
	return all
}
