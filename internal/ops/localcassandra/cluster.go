// Package localcassandra runs a real Apache Cassandra on this machine, without Docker: one node, or
// three at replication 3. Apache publishes the server as a Maven artifact, so Java 17 and Maven are
// all that it takes.
//
// After [PrepareCluster], either give [Cluster.Program] to a supervisor or call [Cluster.Launch].
package localcassandra

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/supervisor"
)

// startTimeout leaves room for replaying the commit log on a busy machine.
const startTimeout = 3 * time.Minute

// A Cluster is configured nodes that each hold all the data. They listen on 127.0.0.1 and the
// addresses after it, on ports that are picked freely and stay the same however often they start.
type Cluster struct {
	dir       string
	nodes     []node
	processes *supervisor.Supervisor // after Launch
}

// PrepareCluster finds Java, fetches Cassandra if need be, and configures 1 or 3 nodes that keep
// their data in dir. With 0 nodes it takes what dir has, or 1. It tells progress about slow steps.
func PrepareCluster(ctx context.Context, dir string, nodes int, options Options, progress func(string)) (*Cluster, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if nodes, err = nodesFor(dir, nodes); err != nil {
		return nil, err
	}
	java, err := findJava(ctx, javaPlaces)
	if err != nil {
		return nil, err
	}
	jars, err := fetch(ctx, progress)
	if err != nil {
		return nil, err
	}
	return configure(program{java, jars}, dir, nodes, options)
}

// Addr is the host and port on which the first node speaks CQL.
func (c *Cluster) Addr() string { return c.nodes[0].addr() }

func (c *Cluster) addrs() (addrs []string) {
	for _, n := range c.nodes {
		addrs = append(addrs, n.addr())
	}
	return addrs
}

// URL names the cluster as a store.
func (c *Cluster) URL() string {
	return fmt.Sprintf("cassandra://%s/chirper?replication=%d", strings.Join(c.addrs(), ","), len(c.nodes))
}

// Locations says for each node where it listens, and where its full log is. Its output holds only
// the errors.
func (c *Cluster) Locations() (lines []string) {
	for _, n := range c.nodes {
		lines = append(lines, "a node will listen on "+n.addr()+" and log to "+n.logFile())
	}
	return lines
}

// Program describes the nodes to a supervisor, as the instances of "cassandra".
func (c *Cluster) Program() supervisor.Program {
	return supervisor.Program{
		Name: "cassandra", Instances: len(c.nodes), Port: supervisor.OwnPorts(c.addrs()), ReadyTimeout: startTimeout,
		Command:  func(instance int) *exec.Cmd { return c.nodes[instance-1].command() },
		Ready:    c.ready,
		StopLast: true,
	}
}
