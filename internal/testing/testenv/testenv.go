// Package testenv gives tests real stores, and a way to wait for a condition.
package testenv

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/eventstore/sqlite"
)

// Patience is how long a test waits for anything. It is generous because it only ends a test that
// has already failed.
const Patience = 90 * time.Second

// Slow skips a test under "go test -short". It is for those that run a program, need more than Go, or
// take more than a few seconds.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// Eventually waits until done reports true. The longer done takes, as when it runs a command, the less
// often it is asked, so that waiting doesn't take a core from what is waited for.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); ; {
		asked := time.Now()
		if done() {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting: %s", what)
		}
		time.Sleep(min(20*time.Millisecond+2*time.Since(asked), 250*time.Millisecond))
	}
}

// Unique returns a name that no other test uses.
func Unique(prefix string) string { return prefix + strings.ToLower(rand.Text()[:8]) }

// UniqueIn is Unique for a key in one of the usual four partitions.
func UniqueIn(prefix string, partition int) string {
	for {
		if name := Unique(prefix); eventstore.PartitionOf(name, 4) == partition {
			return name
		}
	}
}

// Stores names the stores that are at hand, for a test that uses all at once.
func Stores() []string {
	if testing.Short() || os.Getenv("CHIRPER_TEST_CASSANDRA") == "" {
		return []string{"sqlite"}
	}
	return []string{"sqlite", "cassandra"}
}

// CassandraNode returns the address of the node that "make test" starts, or skips the test.
func CassandraNode(t testing.TB) string {
	t.Helper()
	Slow(t)
	node := os.Getenv("CHIRPER_TEST_CASSANDRA")
	if node == "" {
		t.Skip(`no Cassandra: run "make test", or set CHIRPER_TEST_CASSANDRA to a node's host:port`)
	}
	return node
}

// CassandraURL returns a store URL on that node, with a keyspace prefix of its own.
func CassandraURL(t testing.TB) string {
	t.Helper()
	node, prefix := CassandraNode(t), Unique("test_")
	t.Cleanup(func() {
		if err := dropKeyspaces(node, prefix); err != nil {
			t.Logf("could not drop the keyspaces %s_*: %v", prefix, err)
		}
	})
	return "cassandra://" + node + "/" + prefix
}

// dropKeyspaces keeps the node small: each table costs it memory, and slows every schema change.
func dropKeyspaces(node, prefix string) error {
	cluster := gocql.NewCluster(node)
	cluster.ProtoVersion, cluster.DisableInitialHostLookup, cluster.Timeout = 4, true, Patience
	session, err := cluster.CreateSession()
	if err != nil {
		return err
	}
	defer session.Close()
	keyspaces := session.Query(`SELECT keyspace_name FROM system_schema.keyspaces`).Iter()
	for name := ""; keyspaces.Scan(&name); {
		if strings.HasPrefix(name, prefix+"_") {
			if err := session.Query(`DROP KEYSPACE ` + name).Exec(); err != nil {
				return err
			}
		}
	}
	return keyspaces.Close()
}

// An Opener opens the store with this name, which is empty the first time, and closes it when the
// test ends.
type Opener func(t testing.TB, name string) eventstore.Store

// SQLite returns an Opener for files in a new folder.
func SQLite(t testing.TB) Opener {
	folder := t.TempDir()
	return func(t testing.TB, name string) eventstore.Store {
		t.Helper()
		store, err := sqlite.Open(t.Context(), filepath.Join(folder, name+".db"))
		return opened(t, store, err)
	}
}

// Cassandra returns an Opener for keyspaces at a store URL.
func Cassandra(storeURL string) Opener {
	return func(t testing.TB, name string) eventstore.Store {
		t.Helper()
		config, err := cassandra.ParseURL(storeURL)
		if err != nil {
			t.Fatal(err)
		}
		store, err := cassandra.Open(t.Context(), config, name)
		return opened(t, store, err)
	}
}

func opened(t testing.TB, store eventstore.Store, err error) eventstore.Store {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// BothStores runs a test once on each kind of store. Making a keyspace is slow, so tests share one:
// give logs and consumers [Unique] names.
func BothStores(t *testing.T, test func(*testing.T, eventstore.Store)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)(t, "store")) })
	t.Run("cassandra", func(t *testing.T) { test(t, Cassandra("cassandra://"+CassandraNode(t)+"/test")(t, "shared")) })
}
