package history_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// copyStore copies a stopped service's store behind Chirper's back. putBack removes what is there by then.
func copyStore(t *testing.T, s *systemtest.System, service string) (putBack func()) {
	if s.Store == "sqlite" {
		return copyFiles(t, filepath.Join(s.Data, service+".db"))
	}
	return copyTables(t, s, service)
}

var suffixes = []string{"", "-wal", "-shm"}

func copyFiles(t *testing.T, path string) (putBack func()) {
	copies := map[string][]byte{}
	for _, suffix := range suffixes[:2] {
		if content, err := os.ReadFile(path + suffix); !errors.Is(err, fs.ErrNotExist) {
			check(t, err)
			copies[path+suffix] = content
		}
	}
	return func() {
		removeFiles(t, path)
		for path, content := range copies {
			check(t, os.WriteFile(path, content, 0o600))
		}
	}
}

func removeFiles(t *testing.T, path string) {
	for _, suffix := range suffixes {
		check(t, os.RemoveAll(path+suffix))
	}
}

// A keyspace is a service's, as an operator's own tools reach it.
type keyspace struct {
	*gocql.Session
	name string
}

func keyspaceOf(t *testing.T, s *systemtest.System, service string) keyspace {
	config, err := cassandra.ParseURL(s.Store)
	check(t, err)
	cluster := config.Cluster()
	cluster.Timeout = testenv.Patience
	session, err := cluster.CreateSession()
	check(t, err)
	t.Cleanup(session.Close)
	return keyspace{session, config.Keyspace(service)}
}

func (k keyspace) column(t *testing.T, query string, values ...any) (all []string) {
	rows := k.Query(query, values...).Iter()
	for value := ""; rows.Scan(&value); {
		all = append(all, value)
	}
	check(t, rows.Close())
	return all
}

func (k keyspace) truncate(t *testing.T, tables ...string) {
	if len(tables) == 0 {
		tables = k.column(t, `SELECT table_name FROM system_schema.tables WHERE keyspace_name = ?`, k.name)
	}
	for _, table := range tables {
		check(t, k.Query(`TRUNCATE `+k.name+`.`+table).Exec())
	}
}

// copyTables does what the docs advise for a snapshot: only commits come back. The node is shared, so this
// copies rows. e2e/cli puts a node's own files back.
func copyTables(t *testing.T, s *systemtest.System, service string) (putBack func()) {
	k := keyspaceOf(t, s, service)
	commits := k.column(t, `SELECT JSON * FROM `+k.name+`.commits`)
	return func() {
		k.truncate(t)
		for _, row := range commits {
			check(t, k.Query(`INSERT INTO `+k.name+`.commits JSON ?`, row).Exec())
		}
	}
}
