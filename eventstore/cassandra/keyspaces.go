package cassandra

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// truncateTimeout is Cassandra's own. A truncation flushes and snapshots the table on every node.
const truncateTimeout = time.Minute

// Names returns the names for which [Open] finds a store. It creates nothing.
func Names(ctx context.Context, config Config) (names []string, _ error) {
	session, _, err := connect(config, config.Cluster())
	if err != nil {
		return nil, err
	}
	defer session.Close()
	keyspaces, err := column(session.Query(`SELECT keyspace_name FROM system_schema.tables WHERE table_name = 'commits' ALLOW FILTERING`).WithContext(ctx))
	for _, keyspace := range keyspaces {
		if name, ours := strings.CutPrefix(keyspace, config.Keyspace("")); ours {
			names = append(names, name)
		}
	}
	return names, unavailable(err)
}

// Truncate empties every table of a name's keyspace. All nodes must be up, and no process may have the store
// open. By default, Cassandra keeps a snapshot of what it truncates.
func Truncate(ctx context.Context, config Config, name string) error {
	cluster := config.Cluster()
	cluster.Timeout = truncateTimeout
	s, err := open(ctx, config, cluster, name)
	if err != nil {
		return err
	}
	defer s.Close()
	up := s.nodes.up()
	if len(up) == 0 {
		return unavailable(gocql.ErrNoConnections)
	}
	ctx = on(ctx, up[0]) // A second try on another node might land late, and take what has been written since.
	tables, err := column(s.query(ctx, `SELECT table_name FROM system_schema.tables WHERE keyspace_name = ?`, s.keyspace))
	tables = slices.DeleteFunc(tables, func(table string) bool { return table == idsTable })

	// In this order, whatever is left after a failure can be derived again from the rest.
	rank := map[string]int{storage.OffsetsTable: -1, "commits": 1}
	slices.SortFunc(tables, func(a, b string) int { return rank[a] - rank[b] })
	for i := 0; i < len(tables) && err == nil; i++ {
		err = s.query(ctx, `TRUNCATE `+s.table(tables[i])).Exec()
	}
	return unavailable(err)
}

func column(query *gocql.Query) (values []string, _ error) {
	rows := query.Consistency(gocql.One).Iter()
	for value := ""; rows.Scan(&value); {
		values = append(values, value)
	}
	return values, rows.Close()
}
