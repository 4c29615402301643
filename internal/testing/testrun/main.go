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
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/internal/testing/tools"
)

// thrifty saves processor time in every process of the run.
var thrifty = []string{
	// Memory for time, above all in the compiler.
	"GOGC=400",
	// The race detector otherwise holds up every exit by a second.
	"GORACE=atexit_sleep_ms=0",
	// Some tests start a Cassandra node of their own, which is gone before its optimising compiler pays off.
	// Checking its bytecode would take a fifth of its start.
	"JDK_JAVA_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",
}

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
	packages, jobs, err := choose(ctx, args)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "chirper-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	r := &runner{scratch: scratch, env: append(os.Environ(), thrifty...), results: newResults(os.Stdout)}

	// Some steps of the set-up wait for the network, so all run at once.
	var setUp errgroup.Group
	var node *localcassandra.Cluster
	var webErr error
	setUp.Go(func() error { fetchTools(ctx, packages); return nil })
	if len(args) > 0 {
		setUp.Go(func() error { return r.build(ctx, race) })
	} else {
		setUp.Go(func() error { return r.build(ctx, shipped) })
		setUp.Go(func() error { webErr = r.testWeb(ctx); return nil })
	}
	if os.Getenv("CHIRPER_TEST_CASSANDRA") == "" {
		setUp.Go(func() (err error) { node, err = r.startCassandra(ctx); return err })
	}
	if err = setUp.Wait(); node != nil {
		defer node.Stop()
		r.env = append(r.env, "CHIRPER_TEST_CASSANDRA="+node.Addr())
	}
	if err != nil {
		return err
	}

	err = errors.Join(webErr, r.testAll(ctx, jobs))
	r.results.listTimes()
	if r.results.listSkips() {
		fmt.Printf("\nThis installs what is missing: %s\n", tools.InstallCommand())
		if os.Getenv("CI") == "true" {
			err = errors.Join(err, errors.New("CI must skip nothing"))
		}
	}
	return err
}

// choose returns the packages that the arguments name, and the jobs that test them.
func choose(ctx context.Context, args []string) (packages []string, jobs []job, err error) {
	if len(args) == 0 {
		packages, err = listTested(ctx, "./...")
		return packages, plan(packages), err
	}
	patterns := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !strings.HasPrefix(arg, "./") && !strings.HasPrefix(arg, module) })
	packages, _ = listTested(ctx, patterns...) // One may be a flag's value. "go test" reports a real mistake.
	return packages, []job{{race, args}}, nil
}

// testAll runs one more job than there are cores, because suites often wait. With more, requests time out.
func (r *runner) testAll(ctx context.Context, jobs []job) error {
	var running errgroup.Group
	running.SetLimit(runtime.NumCPU() + 1)
	errs := make([]error, len(jobs))
	for i, j := range jobs {
		running.Go(func() error {
			if ctx.Err() == nil {
				errs[i] = r.test(ctx, j)
			}
			return ctx.Err()
		})
	}
	return errors.Join(running.Wait(), errors.Join(errs...))
}

func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}
