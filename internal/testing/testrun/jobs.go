package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/tether"
)

// A mode is a way to build the tests, and the chirper binary that they run.
type mode struct {
	name       string
	env, flags []string
}

var (
	// race keeps the detector out of SQLite's translated C, which does its own locking and would run many
	// times slower. The driver must stay in: it compiles generic code of the standard library, the linker
	// may pick its copy for everyone, and an unwatched sync.Map makes races appear that aren't there.
	race = mode{name: "race", flags: []string{"-race", "-gcflags=modernc.org/sqlite/lib=-race=false", "-gcflags=modernc.org/libc=-race=false"}}

	// shipped is the binary as users get it.
	shipped = mode{name: "shipped", env: []string{"CGO_ENABLED=0"}}
)

// A job is one run of "go test".
type job struct {
	mode mode
	args []string
}

// raced are the packages whose tests run under the race detector: those with the concurrency that serves
// requests. With the rest, it would take several times as long, and CI would not fit in its time.
var raced = regexp.MustCompile(`^(eventstore.*|gateway|kit|kit/(fair|live|timeline)|services/(activity|chirp|friend|like|presence)|internal/(locator|server|settings|socket))$`)

// plan makes a job of each suite in e2e, and two of the other packages. The slowest come first, so that
// none is left running alone at the end.
func plan(packages []string) []job {
	var jobs []job
	inRace, others := job{race, []string{"-p=2"}}, job{shipped, []string{"-p=2"}}
	for _, pkg := range packages {
		switch name := strings.TrimPrefix(pkg, module); {
		case strings.HasPrefix(name, "e2e/"):
			jobs = append(jobs, job{shipped, []string{pkg}})
		case raced.MatchString(name):
			inRace.args = append(inRace.args, pkg)
		default:
			others.args = append(others.args, pkg)
		}
	}
	jobs = append(jobs, inRace, others)
	slowest := []string{"e2e/api", "e2e/deploy", "e2e/faults", "e2e/formats", "e2e/history", "e2e/chaos", "e2e/cli", "e2e/replicas", inRace.name(), "e2e/browser", "e2e/cluster"}
	slices.SortStableFunc(jobs, func(a, b job) int { return slices.Index(slowest, b.name()) - slices.Index(slowest, a.name()) })
	return jobs
}

// listTested returns the packages that match the patterns and have tests.
func listTested(ctx context.Context, patterns ...string) ([]string, error) {
	list := exec.CommandContext(ctx, "go", append([]string{"list", "-f", "{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}"}, patterns...)...)
	list.Stderr = os.Stderr
	listed, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	return strings.Fields(string(listed)), nil
}

// A runner has what all jobs share.
type runner struct {
	scratch string
	env     []string
	results *results
}

func (r *runner) binary(m mode) string { return filepath.Join(r.scratch, m.name, "chirper") }

func (r *runner) goCommand(ctx context.Context, m mode, verb string, args ...string) *exec.Cmd {
	cmd := command(ctx, "go", slices.Concat([]string{verb}, m.flags, args)...)
	cmd.Env = slices.Concat(r.env, m.env, []string{"CHIRPER_TEST_BINARY=" + r.binary(m)})
	return cmd
}

// build also compiles most of what the jobs need, which each would otherwise compile for itself.
func (r *runner) build(ctx context.Context, m mode) error {
	if err := tether.Run(r.goCommand(ctx, m, "build", "-buildvcs=false", "-o", r.binary(m), "./cmd/chirper")); err != nil {
		return fmt.Errorf("build chirper: %w", err)
	}
	return nil
}

// test never uses cached results, because they depend on processes that "go test" doesn't know of.
// Vetting is the linter's job.
func (r *runner) test(ctx context.Context, j job) error {
	test := r.goCommand(ctx, j.mode, "test", append([]string{"-vet=off", "-count=1", "-timeout=30m", "-json"}, j.args...)...)
	test.Stdout = nil
	events, err := test.StdoutPipe()
	if err != nil {
		return err
	}
	begun := time.Now()
	if err := tether.Start(test); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = events.Close() })()
	err = errors.Join(r.results.read(events), test.Wait())
	r.results.timed(j.name(), time.Since(begun), test.ProcessState.UserTime()+test.ProcessState.SystemTime())
	if err != nil {
		return fmt.Errorf("go test %s: %w", j.name(), err)
	}
	return nil
}

func (j job) name() string {
	if name := strings.TrimPrefix(strings.Join(j.args, " "), module); !strings.Contains(name, module) {
		return name
	}
	return "packages outside e2e, " + j.mode.name
}
