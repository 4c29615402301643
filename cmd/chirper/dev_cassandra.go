package main

import (
	"context"

	"github.com/chirper/chirper/internal/ops/localcassandra"
)

// addCassandra describes the local database to the supervisor, if the store is one.
func (d *dev) addCassandra(ctx context.Context) (storeURL string, err error) {
	if err := checkCassandraNodes(d.store, d.cassandraNodes); err != nil || d.store != "cassandra" {
		return d.store, err
	}
	cluster, err := localcassandra.PrepareCluster(ctx, cassandraIn(d.data), d.cassandraNodes, localcassandra.Options{}, d.cassandraSays)
	if err != nil {
		return "", err
	}
	for _, line := range cluster.Locations() {
		d.cassandraSays(line)
	}
	d.supervisor.Add(cluster.Program())
	d.urls.Cassandra = cluster.URL()
	return cluster.URL(), nil
}

// boot starts the built-in processes. Any order would work, but this one keeps warnings out of the log.
func (d *dev) boot(ctx context.Context) error {
	if d.store != "cassandra" {
		return d.supervisor.Boot(ctx, append([]string{"gateway"}, serviceNames...)...)
	}
	done := localcassandra.Starting(d.cassandraSays)
	err := d.supervisor.Boot(ctx, "gateway", "cassandra")
	done()
	if err != nil {
		return err
	}
	d.say("starting the services; the first time, they take some seconds to create their tables")
	return d.supervisor.Boot(ctx, serviceNames...)
}

func (d *dev) cassandraSays(line string) { d.log.Print("cassandra", line) }
