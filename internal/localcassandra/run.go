package localcassandra

import (
	"bytes"
	"context"
	"fmt"
	"syscall"
	"time"

	"github.com/chirper/chirper/internal/tether"
)

const (
	// StartTimeout leaves room for replaying the commit log on a busy machine.
	StartTimeout = 3 * time.Minute
	stopTimeout  = 20 * time.Second
)

// Start prepares a node in dir and launches it.
func Start(ctx context.Context, dir string, progress func(string)) (*Node, error) {
	node, err := Prepare(ctx, dir, Options{}, progress)
	if err != nil {
		return nil, err
	}
	if err := node.Launch(ctx, progress); err != nil {
		return nil, err
	}
	return node, nil
}

// Launch returns once the node answers a query. The node then runs until Stop, or until this
// process ends; ctx bounds only the wait.
func (n *Node) Launch(ctx context.Context, progress func(string)) error {
	defer Starting(progress)()
	var output bytes.Buffer
	cmd := n.Command()
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := tether.Start(cmd); err != nil {
		return fmt.Errorf("start Cassandra: %w", err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	n.stop = func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(stopTimeout, func() { _ = cmd.Process.Kill() }).Stop()
		<-exited
	}

	ctx, cancel := context.WithTimeoutCause(ctx, StartTimeout, fmt.Errorf("no answer in %s: see %s", StartTimeout, n.LogFile()))
	defer cancel()
	for n.Ping(ctx) != nil {
		select {
		case <-exited:
			return fmt.Errorf("start Cassandra: %s: see %s", firstError(output.Bytes(), cmd.ProcessState.String()), n.LogFile())
		case <-ctx.Done():
			n.Stop()
			return fmt.Errorf("start Cassandra: %w", context.Cause(ctx))
		case <-time.After(200 * time.Millisecond):
		}
	}
	return nil
}

// Stop ends a node that was launched, and waits until it is gone.
func (n *Node) Stop() { n.stop() }

// Starting tells progress that a node is starting, every few seconds until done is called.
func Starting(progress func(string)) (done func()) {
	return report(progress, "starting Cassandra "+Version)
}
