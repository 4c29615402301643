package localcassandra

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"time"

	"github.com/gocql/gocql"
)

const responseTimeout = 2 * time.Second

// ready succeeds once the node at addr knows the whole ring, and it and the other nodes that respond
// all see each other as up. Only then may the next node be taken down.
func (c *Cluster) ready(ctx context.Context, addr string) error {
	session, err := connect(addr)
	if err != nil {
		return err
	}
	defer session.Close()

	// A node that knew of no peer would take itself for a majority.
	var peers int
	if err := session.Query(`SELECT COUNT(tokens) FROM system.peers_v2`).WithContext(ctx).Scan(&peers); err != nil {
		return err
	}
	if peers < len(c.nodes)-1 {
		return fmt.Errorf("it has met %d of the other %d nodes", peers, len(c.nodes)-1)
	}

	reachable := []*gocql.Session{session}
	for _, other := range c.addrs() {
		if other == addr {
			continue
		}
		if session, err := connect(other); err == nil {
			defer session.Close()
			reachable = append(reachable, session)
		}
	}
	// Every node has a copy of this table, so a read succeeds if its coordinator sees that many up.
	asMany := []gocql.Consistency{gocql.One, gocql.Two, gocql.Three}[len(reachable)-1]
	for _, session := range reachable {
		read := session.Query(`SELECT status FROM system_distributed.view_build_status WHERE keyspace_name = 'none' AND view_name = 'none'`)
		if err := read.Consistency(asMany).WithContext(ctx).Exec(); err != nil {
			return fmt.Errorf("the nodes don't all see each other: %w", err)
		}
	}
	return nil
}

// connect returns a session with one node alone.
func connect(addr string) (*gocql.Session, error) {
	host, _, _ := net.SplitHostPort(addr)
	cluster := gocql.NewCluster(addr)
	cluster.HostFilter, cluster.DisableInitialHostLookup = gocql.WhiteListHostFilter(host), true
	cluster.ProtoVersion, cluster.NumConns = 4, 1
	cluster.ConnectTimeout, cluster.Timeout = responseTimeout, responseTimeout
	cluster.Logger = log.New(io.Discard, "", 0)
	cluster.Authenticator = gocql.PasswordAuthenticator{Username: DefaultAccount, Password: DefaultAccount}
	return cluster.CreateSession()
}
