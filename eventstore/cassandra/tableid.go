package cassandra

import (
	"context"

	"github.com/gocql/gocql"
	"github.com/google/uuid"
)

// Two nodes that are asked for a table at the same time make two tables of one name, unless they are given
// one id. But that id must not follow from the name: the files and the commit log know a table by its id, and
// would bring a dropped keyspace's rows into the next. So ids are random, and are agreed on in a small table.

// idsTable has a capital letter, so that no other table has its name.
const idsTable = "tableIds"

var idsLayout = layout{`name text PRIMARY KEY, id uuid`, `name = 'none'`}

func (s *Store) idFor(ctx context.Context, table string) (gocql.UUID, error) {
	switch {
	case s.loneNode: // It makes one change at a time.
		return gocql.RandomUUID()
	case table == idsTable:
		return gocql.UUID(uuid.NewSHA1(uuid.NameSpaceOID, []byte(s.keyspace+"."+table))), nil
	}
	return s.agreeOnID(ctx, table)
}

// agreeOnID returns the same id to all who ask, until the keyspace is dropped.
func (s *Store) agreeOnID(ctx context.Context, table string) (gocql.UUID, error) {
	id := gocql.UUID(uuid.New())
	if err := s.create(ctx, idsTable, idsLayout); err != nil {
		return id, err
	}
	answer, err := s.insertIfAbsent(ctx, s.table(idsTable)+` (name, id) VALUES (?, ?)`, table, id)
	if held, taken := answer["id"].(gocql.UUID); taken {
		id = held
	}
	return id, err
}
