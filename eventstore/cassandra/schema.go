package cassandra

import (
	"context"
	"errors"
	"fmt"

	"github.com/gocql/gocql"
	"github.com/google/uuid"
)

// A read that a replica leaves unanswered goes to another after a fixed time. The default is the
// 99th percentile, which starts at seconds and then grows with the very delays that it should cut.
const tableOptions = `speculative_retry = '50ms' AND additional_write_policy = '50ms'`

func (s *Store) createKeyspace(ctx context.Context, replication string) error {
	return s.unlessFound(ctx, `CREATE KEYSPACE IF NOT EXISTS `+s.keyspace+` WITH replication = `+replication,
		`SELECT keyspace_name FROM system_schema.keyspaces WHERE keyspace_name = ?`, s.keyspace)
}

// create derives the table's id from its name. Otherwise two nodes that are asked at the same time
// make two tables of one name.
func (s *Store) create(ctx context.Context, table, columns string) error {
	id := uuid.NewSHA1(uuid.NameSpaceOID, []byte(s.keyspace+"."+table))
	return s.unlessFound(ctx, fmt.Sprintf(`CREATE TABLE IF NOT EXISTS %s (%s) WITH ID = %s AND %s`, s.table(table), columns, id, tableOptions),
		`SELECT table_name FROM system_schema.tables WHERE keyspace_name = ? AND table_name = ?`, s.keyspace, table)
}

// unlessFound changes the schema only if it must. A change needs rights that a role may lack, and
// is slow: so slow that it goes to one node only, the one that found nothing.
func (s *Store) unlessFound(ctx context.Context, change, find string, values ...any) error {
	lacking, err := ask(ctx, s, func(ctx context.Context) (*gocql.HostInfo, error) {
		rows := s.query(ctx, find, values...).Iter()
		if rows.NumRows() > 0 {
			return nil, rows.Close()
		}
		return rows.Host(), rows.Close()
	})
	if err == nil && lacking != nil {
		err = unavailable(s.query(on(ctx, lacking), change).Exec())
	}
	if refused, ok := errors.AsType[gocql.RequestError](err); ok {
		if code := refused.Code(); code == gocql.ErrCodeUnauthorized || code == gocql.ErrCodeConfig {
			return fmt.Errorf("could not create the schema in keyspace %s: %w", s.keyspace, refused)
		}
	}
	return err
}
