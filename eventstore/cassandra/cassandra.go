// Package cassandra is an [eventstore.Store] in one Cassandra keyspace.
//
// A node must run with "commitlog_sync: batch" (or group). With the default, periodic, it answers
// before a write is on disk, and a crash loses writes that were acknowledged.
package cassandra

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"regexp"
	"strings"

	"github.com/gocql/gocql"
	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
)

// A Store is a connection to one keyspace. It retries nothing: gocql's retry policies ignore whether
// a statement is idempotent, and the callers know better.
type Store struct {
	session      *gocql.Session
	keyspace     string
	serial       gocql.Consistency
	segmentSlots int64
}

var _ eventstore.Store = (*Store)(nil)

// The driver reports each failed reconnect. Callers get those errors anyway.
var driverLog = log.New(debugWriter{}, "", 0)

type debugWriter struct{}

func (debugWriter) Write(line []byte) (int, error) {
	slog.Debug(strings.TrimSpace(string(line)))
	return len(line), nil
}

// refusals are the failures to connect that waiting does not mend. gocql passes them on only as text.
var refusals = regexp.MustCompile(`password are incorrect|authentication required|x509:|CA cert`)

// Open connects to the keyspace PREFIX_name, and creates it if need be. If the error wraps
// [eventstore.ErrUnavailable], try again.
func Open(ctx context.Context, config Config, name string) (*Store, error) {
	if !identifier.MatchString(name) {
		return nil, fmt.Errorf("%q can't be part of a keyspace's name", name)
	}
	cluster := config.cluster()
	session, err := cluster.CreateSession()
	if err != nil && refusals.MatchString(err.Error()) {
		return nil, fmt.Errorf("could not sign in to Cassandra: check the user, password and TLS options in the store URL (%w)", err)
	}
	if err != nil {
		return nil, unavailable(err)
	}
	s := &Store{session: session, keyspace: config.prefix + "_" + name, serial: gocql.Consistency(cluster.SerialConsistency), segmentSlots: segmentSlots}
	err = s.unlessFound(ctx, s.query(ctx, `SELECT keyspace_name FROM system_schema.keyspaces WHERE keyspace_name = ?`, s.keyspace),
		`CREATE KEYSPACE IF NOT EXISTS `+s.keyspace+` WITH replication = `+config.replicationMap())
	if err == nil {
		err = s.create(ctx, "commits", `log text, part int, segment bigint, slot bigint, data text, PRIMARY KEY ((log, part, segment), slot)`)
	}
	if err != nil {
		session.Close()
		return nil, err
	}
	return s, nil
}

// Close implements [eventstore.Store].
func (s *Store) Close() error {
	s.session.Close()
	return nil
}

// create derives the table's id from its name. Otherwise two nodes that are asked at the same time
// make two tables of one name.
func (s *Store) create(ctx context.Context, table, columns string) error {
	id := uuid.NewSHA1(uuid.NameSpaceOID, []byte(s.keyspace+"."+table))
	return s.unlessFound(ctx, s.query(ctx, `SELECT table_name FROM system_schema.tables WHERE keyspace_name = ? AND table_name = ?`, s.keyspace, table),
		fmt.Sprintf(`CREATE TABLE IF NOT EXISTS %s (%s) WITH ID = %s`, s.table(table), columns, id))
}

// unlessFound changes the schema only if it must. A change needs rights that a role may lack, and gocql
// then waits for all nodes to agree, which takes a minute while one is down.
func (s *Store) unlessFound(ctx context.Context, find *gocql.Query, change string) error {
	err := find.Scan(new(string))
	if errors.Is(err, gocql.ErrNotFound) {
		err = s.query(ctx, change).Exec()
	}
	if refused, ok := err.(gocql.RequestError); ok { //nolint:errorlint // gocql does not wrap these.
		if code := refused.Code(); code == gocql.ErrCodeUnauthorized || code == gocql.ErrCodeConfig {
			return fmt.Errorf("could not create the schema in keyspace %s: %w", s.keyspace, err)
		}
	}
	return unavailable(err)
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
