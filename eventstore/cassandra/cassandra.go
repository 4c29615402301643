// Package cassandra is an [eventstore.Store] in one Cassandra keyspace.
//
// It needs Cassandra 4.0 or later, and each node must run with "commitlog_sync: batch" (or group).
// With the default, periodic, a node answers before a write is on disk, and a crash loses writes
// that were acknowledged.
package cassandra

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"regexp"
	"strings"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore"
)

// A Store is a connection to one keyspace. A statement that one node fails or leaves unanswered goes
// to the next at once. Trying again later is left to the callers.
type Store struct {
	session      *gocql.Session
	nodes        *nodes
	dialer       *dialer
	keyspace     string
	replication  string
	serial       gocql.Consistency
	segmentSlots int64
	loneNode     bool // The cluster had no other when the store was opened.
}

var _ eventstore.BatchStore = (*Store)(nil)

// The driver reports each failed reconnect. Callers get those errors anyway.
var driverLog = log.New(debugWriter{}, "", 0)

type debugWriter struct{}

func (debugWriter) Write(line []byte) (int, error) {
	slog.Debug(strings.TrimSpace(string(line)))
	return len(line), nil
}

// refusals are the failures to connect that waiting does not fix. gocql passes them on only as text.
var refusals = regexp.MustCompile(`password are incorrect|authentication required|x509:|tls:`)

// Open connects to the keyspace PREFIX_name, and creates it if need be. If the error wraps
// [eventstore.ErrUnavailable], try again.
func Open(ctx context.Context, config Config, name string) (*Store, error) {
	return open(ctx, config, config.Cluster(), name)
}

func open(ctx context.Context, config Config, cluster *gocql.ClusterConfig, name string) (*Store, error) {
	if !identifier.MatchString(name) {
		return nil, fmt.Errorf("%q can't be part of a keyspace's name", name)
	}
	s := &Store{
		nodes: newNodes(config.dc), keyspace: config.Keyspace(name), replication: config.replicationMap(),
		serial: gocql.Consistency(cluster.SerialConsistency), segmentSlots: segmentSlots,
	}
	cluster.PoolConfig.HostSelectionPolicy = s.nodes
	var err error
	if s.session, s.dialer, err = connect(config, cluster); err != nil {
		return nil, err
	}
	if s.nodes.none() {
		err = fmt.Errorf("no Cassandra node is in the data centre %q: check dc in the store URL", config.dc)
	} else if err = s.checkReplication(ctx, config); err == nil {
		err = s.create(ctx, "commits", commitsLayout)
	}
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func connect(config Config, cluster *gocql.ClusterConfig) (*gocql.Session, *dialer, error) {
	d := &dialer{Dialer: cluster.Dialer, config: config}
	cluster.HostDialer, cluster.ConnectObserver = d, d
	session, err := cluster.CreateSession()
	if err = d.explain(err); err != nil && refusals.MatchString(err.Error()) {
		return nil, nil, fmt.Errorf("could not sign in to Cassandra: check the user, password and TLS options in the store URL (%w)", err)
	}
	return session, d, unavailable(err)
}

// Close implements [eventstore.Store].
func (s *Store) Close() error {
	go s.session.Close() // It may wait for a frozen node.
	return nil
}

func (s *Store) table(name string) string {
	return s.keyspace + `."` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func (s *Store) query(ctx context.Context, statement string, values ...any) *gocql.Query {
	return s.session.Query(statement, values...).WithContext(ctx)
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("Cassandra is %w: %w", eventstore.ErrUnavailable, err) //nolint:staticcheck // It is a name.
}

// ofWrite marks the error of a write that was forbidden, unless only its size was at fault.
func ofWrite(err error) error {
	if forbidden(err) && !strings.Contains(err.Error(), "column_value_size") {
		return fmt.Errorf("%w, so %w", err, eventstore.ErrUnwritable)
	}
	return err
}
