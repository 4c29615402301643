// Package bench is "chirper bench": it fills a system, runs scenarios against it, and verifies it.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/bench/graph"
	"github.com/chirper/chirper/internal/ops/bench/load"
	"github.com/chirper/chirper/internal/ops/bench/report"
	"github.com/chirper/chirper/internal/ops/client"
)

// Config describes a benchmark.
type Config struct {
	Scenarios []string // none means all that the system allows
	Runs      int
	Duration  time.Duration // of each measurement
	Scale     float64       // of every fixture and number of clients
	Seed      uint64
	Graph     graph.Graph // nil for a seeded one
	Out       string      // the folder for the page and the profiles
	Profile   bool
	Say       func(string)

	// Running is the operator's client of a system to use. Without it, the benchmark starts its own.
	Running  *client.Client
	Store    string
	Services []string
	Serve    func(name string, flags ...string) *exec.Cmd
}

// A scenario is prepared once, and returns what measures one run.
type scenario struct {
	name, about string
	prepare     func(*bench, context.Context) (run func(context.Context) error, err error)
	anywhere    bool // it needs only the API
}

// They run in this order, each on what those before it have left.
var scenarios = []scenario{
	{"log", "the log alone, against plain inserts", (*bench).log, false},
	{"feed", "reading feeds, against a bare handler behind the same gateway", (*bench).feed, true},
	{"post", "posting through the gateway, against conditional inserts", (*bench).post, true},
	{"mix", "60% feeds, 30% profiles and 10% posts", (*bench).mix, true},
	{"latency", "like to count, and post to a follower's socket, at up to 200 writes a second", (*bench).latency, true},
	{"cost", "the store statements that a like takes, and the streams that activity holds", (*bench).cost, false},
	{"sockets", "one chirp to 10,000 open feed sockets", (*bench).sockets, false},
	{"viral", "200 likes a second of a chirp that 10,000 open pages show", (*bench).viral, false},
	{"popular", "a chirp with 100,000 likes, and an author with 10,000 followers", (*bench).popular, false},
	{"wide", "a reader who follows 5,000", (*bench).wide, false},
	{"careless", "what one careless client costs another user, in twelve ways", (*bench).careless, false},
	{"growth", "a million chirps against 100,000", (*bench).growth, false},
	{"replay", "a million events to an outside consumer", (*bench).replay, false},
}

// List describes the scenarios, one to a line.
func List() (list string) {
	for _, s := range scenarios {
		list += fmt.Sprintf("  %-9s%s\n", s.name, s.about)
	}
	return list
}

func (c Config) chosen() (chosen []scenario, err error) {
	for _, name := range c.Scenarios {
		i := slices.IndexFunc(scenarios, func(s scenario) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf(`there is no scenario %q: see "chirper bench --help"`, name)
		}
		if c.Running != nil && !scenarios[i].anywhere {
			return nil, fmt.Errorf("the scenario %s needs a throw-away system: leave out --data and --url", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(scenarios), func(s scenario) bool {
		return c.Running != nil && !s.anywhere || len(c.Scenarios) > 0 && !slices.Contains(c.Scenarios, s.name)
	}), nil
}

type bench struct {
	Config
	database *database // nil for a running system, as is own
	own      *system
	operator client.Client
	*people  // nil until a scenario needs some

	report  *report.Report
	current *report.Scenario
}

// Run fails only if it could not measure. See [report.Report.Err].
func Run(ctx context.Context, config Config) (*report.Report, error) {
	chosen, err := config.chosen()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(config.Out, 0o700); err != nil {
		return nil, fmt.Errorf("%w: choose another folder with --out", err)
	}
	b := &bench{Config: config}
	if b.Graph == nil {
		b.Graph = graph.Generate(max(10, b.scaled(1000)), b.Seed)
	}
	b.report = &report.Report{
		Runs: b.Runs, Scale: b.Scale, Page: filepath.Join(b.Out, "bench.html"),
		Machine: fmt.Sprintf("%d cores, %s/%s, %s", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version()),
		Graph:   fmt.Sprintf("%d users and %d follows; scale %g, %s for each measurement", len(b.Graph), b.Graph.Follows(), b.Scale, b.Duration),
	}
	if b.Running != nil {
		b.operator, b.report.System = *b.Running, "The system at "+b.Running.URL
	} else {
		if b.database, err = openDatabase(ctx, b.Store, b.Say); err != nil {
			return nil, err
		}
		defer b.database.close()
		defer func() { b.own.close() }()
		b.report.System = "One instance of each service, on " + b.database.about
	}
	for _, s := range chosen {
		if err := cmp.Or(b.measure(ctx, s), ctx.Err()); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	if err := b.verify(ctx); err != nil {
		return nil, err
	}
	return b.report, b.report.WritePage()
}

func (b *bench) measure(ctx context.Context, s scenario) error {
	b.current = &report.Scenario{Name: s.name, About: s.about}
	b.report.Scenarios = append(b.report.Scenarios, b.current)
	run, err := s.prepare(b, ctx)
	for i := 1; i <= b.Runs && cmp.Or(err, ctx.Err()) == nil; i++ {
		b.say("run %d of %d", i, b.Runs)
		err = run(ctx)
	}
	return err
}

// verify checks the system, if there is one.
func (b *bench) verify(ctx context.Context) error {
	if b.people == nil {
		return nil
	}
	b.Say("verifying every read model")
	var verdicts []eventstore.Verdict
	err := b.operator.Do(ctx, http.MethodPost, "/api/operator/verify", nil, &verdicts)
	b.report.Verdicts = append(b.report.Verdicts, verdicts...)
	return err
}

func (b *bench) say(format string, args ...any) {
	b.Say(b.current.Name + ": " + fmt.Sprintf(format, args...))
}

func (b *bench) scaled(n int) int { return max(1, int(float64(n)*b.Scale)) }

func (b *bench) record(name string, value float64, unit string, target report.Target) {
	b.say("  %s: %s", name, strings.TrimSpace(report.Number(value)+" "+unit))
	b.current.Record(name, value, unit, target)
}

var noTarget report.Target

func atLeast(value float64) report.Target { return report.Target{AtLeast: value} }
func atMost(value float64) report.Target  { return report.Target{AtMost: value} }

// count adds calls to the scenario's totals. Those of a warm-up count too: an error is an error.
func (b *bench) count(t *load.Tally) *load.Tally {
	s := b.current
	s.Answered, s.Refused, s.Errors = s.Answered+len(t.Took), s.Refused+t.Refused, s.Errors+t.Failed
	if s.FirstFailure == "" && t.FirstFailure != nil {
		s.FirstFailure = t.FirstFailure.Error()
	}
	return t
}
