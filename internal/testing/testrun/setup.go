package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/internal/ops/tether"
	"github.com/chirper/chirper/internal/testing/tools"
)

// fetchTools fetches what the packages need and the machine lacks. If that fails, their tests skip.
func fetchTools(ctx context.Context, packages []string) {
	for _, tool := range tools.All {
		if slices.Contains(packages, module+"e2e/"+tool.Suite) && tool.Find() == nil {
			fmt.Printf("fetching %s (once)\n", tool.Name)
			if err := tool.Fetch(ctx); err != nil {
				fmt.Printf("could not fetch %s: %v\n", tool.Name, err)
			}
		}
	}
}

// startCassandra returns nil if the machine can't run it.
func (r *runner) startCassandra(ctx context.Context) (*localcassandra.Cluster, error) {
	progress := func(step string) { fmt.Println(step) }
	node, err := localcassandra.PrepareCluster(ctx, filepath.Join(r.scratch, "cassandra"), 1, localcassandra.Options{Disposable: true}, progress)
	if errors.Is(err, localcassandra.ErrNotInstalled) {
		r.results.skip("everything on Cassandra", err.Error())
		return nil, nil
	}
	if err == nil {
		err = node.Launch(ctx, progress)
	}
	if err != nil {
		return nil, err
	}
	return node, nil
}

// testWeb also installs what the browser suite takes from node_modules.
func (r *runner) testWeb(ctx context.Context) error {
	if _, err := exec.LookPath("npm"); err != nil {
		r.results.skip("the unit tests in web/", "they need Node.js 20 or newer")
		return nil
	}
	if err := tether.Run(command(ctx, "make", "--no-print-directory", "test-web")); err != nil {
		return fmt.Errorf("the tests in web/: %w", err)
	}
	return nil
}
