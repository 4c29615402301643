package cassandra_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/internal/ops/chaos/proxy"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func parse(t *testing.T, storeURL string) cassandra.Config {
	t.Helper()
	config, err := cassandra.ParseURL(storeURL)
	check(t, err)
	return config
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// administer returns a session for what an administrator does.
func administer(t *testing.T, config cassandra.Config) *gocql.Session {
	cluster := config.Cluster()
	cluster.Timeout = testenv.Patience
	session, err := cluster.CreateSession()
	check(t, err)
	t.Cleanup(session.Close)
	return session
}

// onlyTo is a network in which one address can be reached.
type onlyTo string

func (reachable onlyTo) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	if addr != string(reachable) {
		return nil, syscall.ENETUNREACH
	}
	return new(net.Dialer).DialContext(ctx, network, addr)
}

// lastNode has the address by which the driver knew the node of the last query.
type lastNode struct{ atomic.Value }

func (l *lastNode) ObserveQuery(_ context.Context, q gocql.ObservedQuery) {
	l.Store(q.Host.ConnectAddress().String())
}

// The node advertises 127.0.0.1, and can be reached only through 127.0.0.2. The driver sees a cut as it
// sees a restart.
func TestANodeBehindAForwardedPortIsFoundAgain(t *testing.T) {
	node, link, last := testenv.CassandraNode(t), new(proxy.Link), new(lastNode)
	forwarded, err := link.Listen(t.Context(), "127.0.0.2", func() string { return node })
	check(t, err)
	config := parse(t, "cassandra://"+forwarded+"/test")
	cluster := config.Cluster()
	cluster.Dialer, cluster.QueryObserver = onlyTo(forwarded), last
	store, err := cassandra.OpenWith(t.Context(), config, cluster, "shared")
	check(t, err)
	defer store.Close()
	reads := func() bool {
		_, err := store.Commits(t.Context(), eventstore.Slot{Log: "none", Number: 1}, 1)
		return err == nil
	}

	for range 2 {
		repair := link.Break(proxy.Cut, 0)
		testenv.Eventually(t, "the node to be lost", func() bool { return !reads() })
		repair()
		testenv.Eventually(t, "a read, once the driver has moved to the advertised address", func() bool {
			return reads() && last.Load() == "127.0.0.1"
		})
	}
}

func wantRefusal(t *testing.T, config cassandra.Config, want string) {
	t.Helper()
	if _, err := cassandra.Open(t.Context(), config, "store"); errors.Is(err, eventstore.ErrUnavailable) || !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("the error is %v, want a lasting one with %q", err, want)
	}
}

func TestReplicationThatOneNodeCannotServeIsRefused(t *testing.T) {
	storeURL := testenv.CassandraURL(t)
	config := parse(t, storeURL)
	wantRefusal(t, parse(t, storeURL+"?replication=3"), "lower replication")
	if names, err := cassandra.Names(t.Context(), config); err != nil || len(names) > 0 {
		t.Fatalf("it left the keyspaces %q (%v)", names, err)
	}

	create := `CREATE KEYSPACE ` + config.Keyspace("store") + ` WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}`
	check(t, administer(t, config).Query(create).Exec())
	wantRefusal(t, config, "ALTER KEYSPACE")
}

func TestATableThatIsMadeAgainHasAnotherID(t *testing.T) {
	config := parse(t, testenv.CassandraURL(t))
	admin, keyspace := administer(t, config), config.Keyspace("store")
	var ids []gocql.UUID
	for range 2 {
		store, err := cassandra.Open(t.Context(), config, "store")
		check(t, err)
		defer store.Close()
		var id gocql.UUID
		check(t, admin.Query(`SELECT id FROM system_schema.tables WHERE keyspace_name = ? AND table_name = 'commits'`, keyspace).Scan(&id))

		store.AsOneOfMany()
		agreed, err := cassandra.IDFor(store, t.Context(), "rows")
		check(t, err)
		if again, err := cassandra.IDFor(store, t.Context(), "rows"); err != nil || again != agreed {
			t.Errorf("two creators of one table got the ids %s and %s (%v)", agreed, again, err)
		}
		if slices.Contains(ids, id) || slices.Contains(ids, agreed) {
			t.Errorf("the ids are %s and %s, and were %s before the keyspace was dropped", id, agreed, ids)
		}
		ids = append(ids, id, agreed)
		check(t, admin.Query(`DROP KEYSPACE `+keyspace).Exec())
	}
}

func TestTruncateEmptiesAKeyspace(t *testing.T) {
	config, slot := parse(t, testenv.CassandraURL(t)), eventstore.Slot{Log: "log", Number: 1}
	store, err := cassandra.Open(t.Context(), config, "store")
	check(t, err)
	defer store.Close()
	_, err = store.Append(t.Context(), slot, []byte("{}"))
	check(t, err)
	check(t, cassandra.Truncate(t.Context(), config, "store"))
	if left, err := store.Commits(t.Context(), slot, 1); err != nil || len(left) > 0 {
		t.Errorf("it has %d commits (%v)", len(left), err)
	}
}
