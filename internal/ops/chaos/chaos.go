// Package chaos tests Chirper's guarantees on real processes. Users write and outside consumers read
// while a seeded schedule breaks the system. Then all is repaired, and the history is checked.
//
// Read run.go first. The subpackages are the steps: schedule, proxy, clients, history, check, report.
package chaos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/internal/ops/chaos/report"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

// MaxDuration bounds the history, which is kept in memory. It is also well within a friend token's life.
const MaxDuration = 30 * time.Minute

// ShortTimers are the flags with which a run sees accounts erased and uploads expire.
var ShortTimers = []string{"--erase-after", clients.Grace.String(), "--media-ttl", "6s"}

// Config describes a run.
type Config struct {
	Seed     uint64
	Duration time.Duration
	Logs     []string // the services that have one
	Out      string   // the folder in which the run makes its own
	Say      func(line string)

	// Plan, if set, takes the place of the seed's schedule.
	Plan func(schedule.Shape) []schedule.Fault

	// Basic keeps the users to what a service can do that was opened with its released Open.
	Basic bool

	// Running, if set, is the system to use. Otherwise the run starts Own.
	Running *Running
	Own     Own
}

// Own describes a throw-away system, which always has two gateways.
type Own struct {
	Services []string
	Replicas int
	Store    string // "sqlite", "cassandra" or a URL
	Nodes    int    // for "cassandra"

	// Flags are added to each "chirper serve" of a service.
	Flags []string

	// Command returns the command "chirper ARGS…".
	Command func(args ...string) *exec.Cmd
}

// Running is a system that someone else has started. Its logs are never restored, since that destroys data.
type Running struct {
	URL, Token string
	Control    string // the supervisor's own URL. Without it the gateway is never broken, as nothing could start it again.
}

// Run returns an error only if it could not come to a verdict. A run that passes leaves just its
// timeline. One that fails also leaves its history, and the system's logs and data.
func Run(ctx context.Context, config Config) (*report.Report, error) {
	if err := os.MkdirAll(config.Out, 0o700); err != nil {
		return nil, fmt.Errorf("%w: choose another folder with --out", err)
	}
	dir, err := os.MkdirTemp(config.Out, fmt.Sprintf("seed-%d-", config.Seed))
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: choose another folder with --out", err)
	}
	evidence := filepath.Join(dir, "evidence")
	if err := os.Mkdir(evidence, 0o700); err != nil {
		return nil, err
	}

	r := newRun(config, evidence)
	err = r.run(ctx)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		if log, _ := os.Stat(filepath.Join(evidence, systemLogName)); log != nil && log.Size() > 0 && ctx.Err() == nil {
			return nil, fmt.Errorf("%w: see the system's log in %s", err, evidence)
		}
		return nil, errors.Join(err, os.RemoveAll(dir))
	}

	result := report.New(report.Setup{Seed: config.Seed, Duration: config.Duration, System: r.system.about}, &r.history, r.results, r.settledIn)
	result.Timeline = filepath.Join(dir, "timeline.html")
	if result.Passed {
		err = os.RemoveAll(evidence)
	} else {
		result.Evidence = evidence
		err = report.Keep(evidence, &r.history, r.logs)
	}
	return result, errors.Join(err, report.WriteTimeline(result, &r.history))
}
