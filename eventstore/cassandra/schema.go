package cassandra

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/internal/retry"
)

// A read that a replica leaves unanswered goes to another after a fixed time. The default is the
// 99th percentile, which starts at seconds and then grows with the very delays that it should cut.
//
// Zstandard makes these tables a quarter smaller than the default does.
const tableOptions = `speculative_retry = '50ms' AND additional_write_policy = '50ms' AND compression = {'class': 'ZstdCompressor'}`

const (
	describeTimeout = time.Second
	spreadTimeout   = 20 * time.Second
)

// A layout is a kind of table: its columns, and a condition that names one partition.
type layout struct{ columns, partition string }

var (
	commitsLayout = layout{
		`log text, part int, segment bigint, slot bigint, data text, PRIMARY KEY ((log, part, segment), slot)`,
		`log = '' AND part = -1 AND segment = -1`,
	}
	rowsLayout = layout{
		`generation int, key text, sort text, value text, PRIMARY KEY ((generation, key), sort)`,
		`generation = -1 AND key = ''`,
	}
)

// create makes a table and its keyspace, unless the table can be read. DESCRIBE would tell too, but it
// waits for every schema change on the node, and another keyspace's must not hold up a restart.
func (s *Store) create(ctx context.Context, table string, l layout) error {
	read := `SELECT * FROM ` + s.table(table) + ` WHERE ` + l.partition + ` LIMIT 1`
	if s.exec(ctx, func(ctx context.Context) error { return s.query(ctx, read).Exec() }) == nil {
		return nil
	}
	if err := s.unlessFound(ctx, `KEYSPACE`, s.keyspace, func() (string, error) { return `WITH replication = ` + s.replication, nil }); err != nil {
		return err
	}
	return s.unlessFound(ctx, `TABLE`, s.table(table), func() (string, error) {
		id, err := s.idFor(ctx, table)
		return fmt.Sprintf(`(%s) WITH ID = %s AND %s`, l.columns, id, tableOptions), err
	})
}

// unlessFound changes the schema only if it must. A change needs rights that a role may lack, and
// is slow: so slow that it goes to one node only, the one that found nothing.
func (s *Store) unlessFound(ctx context.Context, kind, name string, define func() (string, error)) error {
	lacking, err := ask(ctx, s, func(ctx context.Context) (*gocql.HostInfo, error) { return s.lacks(ctx, kind, name) })
	if err != nil || lacking == nil {
		return err
	}
	definition, err := define()
	if err != nil {
		return err
	}
	err = s.query(on(ctx, lacking), `CREATE `+kind+` IF NOT EXISTS `+name+` `+definition).Exec()
	if forbidden(err) || hasCode(err, gocql.ErrCodeConfig) {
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

// forbidden reports whether the role's permissions or a guardrail refused a statement.
func forbidden(err error) bool {
	return hasCode(err, gocql.ErrCodeUnauthorized) || hasCode(err, gocql.ErrCodeInvalid) && strings.Contains(err.Error(), "Guardrail")
}

func hasCode(err error, code int) bool {
	refusal, ok := errors.AsType[gocql.RequestError](err)
	return ok && refusal.Code() == code
}
