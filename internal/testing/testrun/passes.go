package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/chirper/chirper/internal/ops/tether"
)

// race keeps the detector out of SQLite's translated C, which does its own locking and would run many
// times slower. The driver must stay in: it compiles generic code of the standard library, the linker
// may pick its copy for everyone, and an unwatched sync.Map makes races appear that aren't there.
var race = []string{"-race", "-gcflags=modernc.org/sqlite/lib=-race=false", "-gcflags=modernc.org/libc=-race=false"}

// asShipped are the suites in e2e that run the binary as users get it. They go over the same server code
// as the others, and the race detector would make them take several times as long. The slowest are
// started first, so that none is left running alone at the end.
var asShipped = []string{"replicas", "browser", "lab", "cli", "bench", "chaos", "deploy", "demo", "examples", "contracts", "formats", "docs", "measure"}

// A pass is one run of "go test", with a chirper binary that is built in the same way as its tests.
type pass struct{ env, flags, args []string }

func allPasses(ctx context.Context) ([]pass, error) {
	listed, err := exec.CommandContext(ctx, "go", "list", "./...").Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	watched, plain := pass{flags: race}, pass{env: []string{"CGO_ENABLED=0"}}
	for _, suite := range asShipped {
		plain.args = append(plain.args, module+"e2e/"+suite)
	}
	watched.args = slices.DeleteFunc(strings.Fields(string(listed)), func(pkg string) bool { return slices.Contains(plain.args, pkg) })
	return []pass{watched, plain}, nil
}

func (p pass) run(ctx context.Context, binary string, env []string, results *results) error {
	env = slices.Concat(env, p.env, []string{"CHIRPER_TEST_BINARY=" + binary})
	build := command(ctx, "go", slices.Concat([]string{"build", "-buildvcs=false", "-o", binary}, p.flags, []string{"./cmd/chirper"})...)
	build.Env = append(slices.Clone(env), "GOGC=400") // This compiles most of what the tests need too.
	if err := tether.Run(build); err != nil {
		return fmt.Errorf("build chirper: %w", err)
	}

	// Results are never cached, because they depend on processes that "go test" doesn't know of.
	// Vetting is the linter's job. Suites often wait, so one more runs than there are cores.
	test := command(ctx, "go", slices.Concat([]string{"test", "-vet=off", "-p=" + strconv.Itoa(runtime.NumCPU()+1), "-count=1", "-timeout=15m", "-json"}, p.flags, p.args)...)
	test.Env, test.Stdout = env, nil
	events, err := test.StdoutPipe()
	if err != nil {
		return err
	}
	if err := tether.Start(test); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = events.Close() })()
	if err := errors.Join(results.read(events), test.Wait()); err != nil {
		return fmt.Errorf("go test: %w", err)
	}
	return nil
}
