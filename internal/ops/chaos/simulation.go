package chaos

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

// A Simulator is a system that runs inside this process. Package sim has it.
type Simulator interface {
	Backups

	// Boot starts all processes, which give their lines to output from then on.
	Boot(ctx context.Context, output func(source, line string)) error
	CrashAll(context.Context) error
	Do(ctx context.Context, action supervisor.Action, target string) error

	// Break sets a fault of any class but process, setting, consumer and backup.
	Break(f schedule.Fault, target string) (repair func(context.Context) (tookEffect bool, err error))
}

// A Simulation is what a simulated run has in place of [Own] and [Running].
type Simulation struct {
	System                 Simulator
	Shape                  schedule.Shape
	UserURLs, OperatorURLs []string
	Token                  string // an operator's

	Nights   []time.Duration // each is followed by another Config.Duration of faults, from Config.Plan
	Skew     time.Duration   // the most that two clocks differ by
	Patience time.Duration   // for each repair, and each step of the recovery
	Guests   []Guest
}

// A Guest is the users and the check of a service that the run knows nothing of.
type Guest interface {
	Act(ctx context.Context, api *clients.API, crowd *clients.Crowd, stop <-chan struct{})
	Check(context.Context) check.Result
}

// A Record is what a simulated run leaves.
type Record struct {
	History *history.History
	Logs    []history.Log
	Results []check.Result
}

// Simulate is [Run] for a simulated system. It keeps its files in Config.Out itself. It leaves
// [check.Linearizable] to the caller, because that check's time limit needs a clock that moves while it computes.
func Simulate(ctx context.Context, config Config, s Simulation) (Record, error) {
	log, err := newSystemLog(filepath.Join(config.Out, systemLogName))
	if err != nil {
		return Record{}, err
	}
	defer log.close()
	r := newRun(config, config.Out)
	r.name, r.simulation = fmt.Sprintf("s%04d", config.Seed%10000), s // The users' ids decide their partitions.
	r.history.Skew = s.Skew
	r.system = &system{
		userURLs: s.UserURLs, operatorURLs: s.OperatorURLs, token: s.Token, shape: s.Shape,
		do: s.System.Do, crash: s.System.CrashAll, backups: s.System, log: log,
	}
	if err = s.System.Boot(ctx, log.print); err == nil {
		err = r.exercise(ctx)
	}
	return Record{&r.history, r.logs, r.results}, err
}
