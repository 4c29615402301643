package cassandra

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gocql/gocql"
	"golang.org/x/sync/errgroup"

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
	if err == nil {
		err = s.supersedeProposals(ctx)
	}

	// In this order, whatever is left after a failure can be derived again from the rest.
	rank := map[string]int{storage.OffsetsTable: -1, "commits": 1}
	slices.SortFunc(tables, func(a, b string) int { return rank[a] - rank[b] })
	for i := 0; i < len(tables) && err == nil; i++ {
		err = s.query(ctx, `TRUNCATE `+s.table(tables[i])).Exec()
	}
	return unavailable(err)
}

// supersedeProposals ends each partition's Paxos history with a write that changes nothing, on every replica.
// A truncation leaves that history alone. So the next round would finish a proposal that was left open, or hand
// a replica the last commit that it missed, and either brings a truncated row back.
func (s *Store) supersedeProposals(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(parallelBatches)
	nothing := `DELETE FROM ` + s.table("commits") + ` WHERE log = ? AND part = ? AND segment = ? AND slot = -1 IF data = null`
	rows := s.query(ctx, `SELECT DISTINCT log, part, segment FROM `+s.table("commits")).Iter()
	for log, part, segment := "", 0, int64(0); rows.Scan(&log, &part, &segment); {
		for _, segment := range []int64{segment, segment + 1} { // The next may have an open proposal, and no row yet.
			write := s.query(ctx, nothing, log, part, segment).Consistency(gocql.All)
			group.Go(write.Exec)
		}
	}
	return errors.Join(rows.Close(), group.Wait())
}

func column(query *gocql.Query) (values []string, _ error) {
	rows := query.Consistency(gocql.One).Iter()
	for value := ""; rows.Scan(&value); {
		values = append(values, value)
	}
	return values, rows.Close()
}
