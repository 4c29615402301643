package cassandra

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gocql/gocql"
)

// A topology counts nodes by data centre, whether they are up or not.
type topology map[string]int

// in counts all nodes if dc is empty.
func (t topology) in(dc string) (nodes int) {
	for name, n := range t {
		if dc == "" || dc == name {
			nodes += n
		}
	}
	return nodes
}

// A keyspace is a row of system_schema.keyspaces.
type keyspace struct {
	replication map[string]string // nil if there is no such keyspace
	durable     bool
}

// checkReplication fails unless the keyspace is safe and can be used, as it is or as it would be created.
func (s *Store) checkReplication(ctx context.Context, config Config) error {
	type survey struct {
		topology
		keyspace
	}
	found, err := ask(ctx, s, func(ctx context.Context) (survey, error) {
		local, localErr := column(s.query(ctx, `SELECT data_center FROM system.local`))
		peers, peersErr := column(s.query(ctx, `SELECT data_center FROM system.peers_v2`))
		found := survey{topology: topology{}}
		for _, dc := range slices.Concat(local, peers) {
			if dc != "" { // A node that has left may still have a row, with nothing in it.
				found.topology[dc]++
			}
		}
		row := s.query(ctx, `SELECT replication, durable_writes FROM system_schema.keyspaces WHERE keyspace_name = ?`, s.keyspace).Consistency(gocql.One).Iter()
		row.Scan(&found.replication, &found.durable)
		return found, errors.Join(localErr, peersErr, row.Close())
	})
	if err != nil {
		return err
	}
	s.loneNode = found.in("") == 1
	nodes := found.in(config.dc)
	switch {
	case found.replication == nil && nodes <= config.replication/2:
		return fmt.Errorf("replication=%d needs as many Cassandra nodes, and it can use %d: add nodes, or lower replication in the store URL", config.replication, nodes)
	case found.replication == nil:
		return nil
	}
	replicas, err := found.check(config.dc, found.topology)
	if err != nil {
		return fmt.Errorf("the keyspace %s %w", s.keyspace, err)
	}
	if replicas < config.replication {
		slog.Warn("the keyspace has fewer replicas than the store URL asks for: change that with ALTER KEYSPACE", "keyspace", s.keyspace, "replicas", replicas)
	}
	return nil
}

// check returns the keyspace's replication factor, or what is wrong with it for a process that keeps its
// quorums in dc. Two writers are kept from winning one slot only by their quorums sharing a replica.
func (k keyspace) check(dc string, cluster topology) (replicas int, _ error) {
	if !k.durable {
		return 0, errors.New("skips the commit log, so a crash would lose writes: ALTER KEYSPACE it WITH durable_writes = true")
	}
	var places []string // the data centres that may hold replicas
	placed := 0         // the replicas for which there is a node
	for option, value := range k.replication {
		factor, _ := strconv.Atoi(value)
		switch {
		case option == "class" || value == "0":
		case strings.Contains(value, "/"):
			return 0, errors.New("has transient replicas, which take no conditional writes: ALTER KEYSPACE it to have full ones")
		case option == "replication_factor":
			places, replicas, placed = slices.Collect(maps.Keys(cluster)), factor, min(factor, cluster.in(""))
		default:
			places, replicas, placed = append(places, option), replicas+factor, placed+min(factor, cluster.in(option))
		}
	}
	if slices.Sort(places); dc != "" && slices.ContainsFunc(places, func(place string) bool { return place != dc }) {
		return 0, fmt.Errorf("has replicas in %s, but dc=%s keeps quorums in one data centre, so two writers could both commit: "+
			"take dc out of the store URL, or ALTER KEYSPACE it to have replicas in %[2]s alone", strings.Join(places, " and "), dc)
	}
	if replicas > 0 && placed <= replicas/2 {
		return 0, fmt.Errorf("has %d replicas and nodes for %d, which is no quorum: add nodes, or ALTER KEYSPACE it to have fewer", replicas, placed)
	}
	return replicas, nil
}
