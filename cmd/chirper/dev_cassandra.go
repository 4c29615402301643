package main

import (
	"context"
	"os/exec"
	"path/filepath"

	"github.com/chirper/chirper/internal/localcassandra"
	"github.com/chirper/chirper/internal/supervisor"
)

// addCassandra describes the local database to the supervisor, if the store is one.
func (d *dev) addCassandra(ctx context.Context) (storeURL string, err error) {
	if d.store != "cassandra" {
		return d.store, nil
	}
	node, err := localcassandra.Prepare(ctx, filepath.Join(d.data, "cassandra"), localcassandra.Options{}, d.cassandraSays)
	if err != nil {
		return "", err
	}
	d.cassandraSays("will listen on " + node.Addr() + " and log to " + node.LogFile())
	d.parts.Add(supervisor.Part{
		Name: "cassandra", Instances: 1, Port: supervisor.OwnPort(node.Addr()), Patience: localcassandra.StartTimeout,
		Command:  func(int) *exec.Cmd { return node.Command() },
		Ready:    func(ctx context.Context, _ string) error { return node.Ping(ctx) },
		StopLast: true,
	})
	return node.URL(), nil
}

// boot starts all parts. Any order would work; this one spares the log their complaints.
func (d *dev) boot(ctx context.Context) error {
	if d.store != "cassandra" {
		return d.parts.Boot(ctx, everyServed()...)
	}
	done := localcassandra.Starting(d.cassandraSays)
	err := d.parts.Boot(ctx, "gateway", "cassandra")
	done()
	if err != nil {
		return err
	}
	d.say("starting the services; the first time, they take some seconds to create their tables")
	return d.parts.Boot(ctx, serviceNames...)
}

func (d *dev) cassandraSays(line string) { d.log.Print("cassandra", line) }
