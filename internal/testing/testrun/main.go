// Testrun is "make test": it sets up what the tests need, runs them all, and
// names what had to be skipped. With CI=true, a skip is a failure.
//
// Arguments go to "go test" in place of ./..., under the race detector, and leave out the web page's unit tests:
//
//	go run ./internal/testing/testrun -run Durable ./e2e/faults
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/internal/ops/tether"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	scratch, err := os.MkdirTemp("", "chirper-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	results := newResults(os.Stdout)

	var webErr error
	passes := []pass{{flags: race, args: args}}
	if len(args) == 0 {
		if passes, err = allPasses(ctx); err != nil {
			return err
		}
		webErr = testWeb(ctx, results)
	}

	// Some tests start a Cassandra node of their own, which is gone before its optimising compiler pays off.
	env := append(os.Environ(), "JDK_JAVA_OPTIONS=-XX:TieredStopAtLevel=1")

	if os.Getenv("CHIRPER_TEST_CASSANDRA") == "" {
		switch node, err := startCassandra(ctx, filepath.Join(scratch, "cassandra")); {
		case errors.Is(err, localcassandra.ErrNotInstalled):
			results.skip("everything on Cassandra", err.Error())
		case err != nil:
			return err
		default:
			defer node.Stop()
			env = append(env, "CHIRPER_TEST_CASSANDRA="+node.Addr())
		}
	}

	var goErr error
	for _, p := range passes {
		goErr = errors.Join(goErr, p.run(ctx, filepath.Join(scratch, "chirper"), env, results))
	}
	if results.listSkips() && os.Getenv("CI") == "true" {
		return errors.Join(webErr, goErr, errors.New("CI must skip nothing"))
	}
	return errors.Join(webErr, goErr)
}

func startCassandra(ctx context.Context, dir string) (*localcassandra.Cluster, error) {
	progress := func(step string) { fmt.Println(step) }
	node, err := localcassandra.PrepareCluster(ctx, dir, 1, localcassandra.Options{Disposable: true}, progress)
	if err != nil {
		return nil, err
	}
	return node, node.Launch(ctx, progress)
}

func testWeb(ctx context.Context, results *results) error {
	if _, err := exec.LookPath("npm"); err != nil {
		results.skip("the unit tests in web/", "they need Node.js 20 or newer")
		return nil
	}
	for _, args := range [][]string{{"ci", "--no-audit", "--no-fund"}, {"test"}} {
		npm := command(ctx, "npm", args...)
		npm.Dir = "web"
		if err := tether.Run(npm); err != nil {
			return fmt.Errorf("npm %s in web/: %w", args[0], err)
		}
	}
	return nil
}

func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}
