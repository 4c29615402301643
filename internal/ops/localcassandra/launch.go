package localcassandra

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/chirper/chirper/internal/ops/supervisor"
)

// Launch returns once all nodes serve. They then run until Stop, or until this process ends; ctx
// bounds only the wait.
func (c *Cluster) Launch(ctx context.Context, progress func(string)) error {
	defer Starting(progress)()
	var firstErrors sync.Map // by instance
	c.processes = supervisor.New(func(instance, line string) {
		if strings.Contains(line, "ERROR") {
			firstErrors.LoadOrStore(instance, line)
		}
	})
	c.processes.Add(c.Program())

	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	err := c.processes.Boot(ctx, "cassandra")
	if err == nil {
		return nil
	}
	c.Stop()
	if exit, ok := errors.AsType[*supervisor.ExitError](err); ok {
		if line, ok := firstErrors.Load(exit.Instance); ok {
			exit.Cause = line.(string)
		}
	}
	return fmt.Errorf("%w: see system.log under %s", err, c.dir)
}

// List describes the processes of a cluster that was launched.
func (c *Cluster) List(ctx context.Context) []supervisor.Status { return c.processes.List(ctx) }

// Stop ends the nodes of a cluster that was launched, and waits until they are gone.
func (c *Cluster) Stop() { c.processes.Shutdown() }

// Starting tells progress that Cassandra is starting, every few seconds until done is called.
func Starting(progress func(string)) (done func()) {
	return report(progress, "starting Cassandra "+Version)
}
