package cassandra

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gocql/gocql"
	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/retry"
)

// A read that a replica leaves unanswered goes to another after a fixed time. The default is the
// 99th percentile, which starts at seconds and then grows with the very delays that it should cut.
const tableOptions = `speculative_retry = '50ms' AND additional_write_policy = '50ms'`

const (
	describeTimeout = time.Second
	spreadTimeout   = 20 * time.Second
)

func (s *Store) createKeyspace(ctx context.Context, replication string) error {
	return s.unlessFound(ctx, `KEYSPACE`, s.keyspace, `WITH replication = `+replication)
}

// create derives the table's id from its name. Otherwise two nodes that are asked at the same time
// make two tables of one name.
func (s *Store) create(ctx context.Context, table, columns string) error {
	id := uuid.NewSHA1(uuid.NameSpaceOID, []byte(s.keyspace+"."+table))
	return s.unlessFound(ctx, `TABLE`, s.table(table), fmt.Sprintf(`(%s) WITH ID = %s AND %s`, columns, id, tableOptions))
}

// unlessFound changes the schema only if it must. A change needs rights that a role may lack, and
// is slow: so slow that it goes to one node only, the one that found nothing.
func (s *Store) unlessFound(ctx context.Context, kind, name, definition string) error {
	lacking, err := ask(ctx, s, func(ctx context.Context) (*gocql.HostInfo, error) { return s.lacks(ctx, kind, name) })
	if err != nil || lacking == nil {
		return err
	}
	err = s.query(on(ctx, lacking), `CREATE `+kind+` IF NOT EXISTS `+name+` `+definition).Exec()
	if hasCode(err, gocql.ErrCodeUnauthorized) || hasCode(err, gocql.ErrCodeConfig) {
		return fmt.Errorf("could not create the schema in keyspace %s: %w", s.keyspace, err)
	}
	if err == nil {
		s.awaitSpread(ctx, kind, name)
	}
	return unavailable(err)
}

// lacks returns the node that was asked, if it doesn't know a keyspace or a table. DESCRIBE tells
// what a node can serve, which is later than system_schema shows it.
func (s *Store) lacks(ctx context.Context, kind, name string) (*gocql.HostInfo, error) {
	rows := s.query(ctx, `DESCRIBE `+kind+` `+name).Iter()
	if err := rows.Close(); !hasCode(err, gocql.ErrCodeInvalid) {
		return nil, err
	}
	return rows.Host(), nil
}

// awaitSpread waits until something new has reached every node that answers. It only spares the
// first queries an error, so it may give up.
func (s *Store) awaitSpread(ctx context.Context, kind, name string) {
	ctx, cancel := context.WithTimeout(ctx, spreadTimeout)
	defer cancel()
	for _, node := range s.nodes.up() {
		for behind := node; behind != nil; {
			try, cancel := context.WithTimeout(on(ctx, node), describeTimeout)
			if behind, _ = s.lacks(try, kind, name); behind != nil {
				retry.Pause(ctx, 100*time.Millisecond)
			}
			cancel()
		}
	}
}

func hasCode(err error, code int) bool {
	refusal, ok := errors.AsType[gocql.RequestError](err)
	return ok && refusal.Code() == code
}
