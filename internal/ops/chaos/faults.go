package chaos

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/ops/chaos/proxy"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/retry"
)

// repairTimeout is enough for a database node to come back on a busy machine.
const repairTimeout = 4 * time.Minute

type faults struct {
	mu         sync.Mutex
	tookEffect []history.Fault
	unrepaired []error
}

// A repairFunc undoes a fault on one target, and reports whether it had taken effect.
type repairFunc func(context.Context) (tookEffect bool, err error)

// injectEachDay carries out a plan, and another after each night.
func (r *run) injectEachDay(ctx context.Context, plan []schedule.Fault) *faults {
	record := new(faults)
	for _, night := range r.simulation.Nights {
		r.crowd.ExpectNight(night)
		r.inject(ctx, plan, record)
		r.crowd.ExpectNight(0)
		r.runFault(ctx, ctx, schedule.Fault{For: night, Class: schedule.Night, Action: "switch-off", Targets: []string{"all"}}, record)
		plan = r.Plan(r.system.shape)
	}
	r.inject(ctx, plan, record)
	return record
}

// inject carries out a plan, and returns when all is repaired. A fault waits while an earlier one still
// has its targets, and is left out if the run ends meanwhile.
func (r *run) inject(ctx context.Context, plan []schedule.Fault, record *faults) {
	during, cancel := context.WithTimeout(ctx, r.Duration)
	defer cancel()
	// Someone else's system is repaired even after Ctrl-C.
	repairCtx := ctx
	if r.Running != nil {
		repairCtx = context.WithoutCancel(ctx)
	}

	var all sync.WaitGroup
	began, latest := time.Now(), map[string]chan struct{}{}
	for _, f := range plan {
		if !retry.Pause(during, f.At-time.Since(began)) {
			break
		}
		var earlier []chan struct{}
		repaired := make(chan struct{})
		for _, claim := range f.Claims() {
			if latest[claim] != nil {
				earlier = append(earlier, latest[claim])
			}
			latest[claim] = repaired
		}
		all.Go(func() {
			defer close(repaired)
			for _, done := range earlier {
				<-done
			}
			if during.Err() == nil {
				r.runFault(during, repairCtx, f, record)
			}
		})
	}
	<-during.Done()
	all.Wait()
	repairCtx, cancel = context.WithTimeout(repairCtx, stepTimeout)
	defer cancel()
	for undo := range r.undoAgain.Range {
		if _, err := r.operator.Retry(repairCtx, *undo.(*clients.Request), nil); err != nil {
			record.unrepaired = append(record.unrepaired, err)
		}
	}
	slices.SortFunc(record.tookEffect, func(a, b history.Fault) int { return int(a.Start - b.Start) })
}

func (r *run) runFault(during, repairCtx context.Context, f schedule.Fault, record *faults) {
	patience := cmp.Or(r.simulation.Patience, repairTimeout)
	repairCtx, cancel := context.WithTimeout(repairCtx, f.For+patience+f.At) // A restore takes longer as the logs grow.
	defer cancel()
	fault := history.Fault{Fault: f, Start: r.api.Now()}
	repairs := r.breakAll(repairCtx, f)
	retry.Pause(during, f.For)

	fault.End = r.api.Now()
	var tookEffect atomic.Bool
	var all errgroup.Group
	for _, repair := range repairs {
		all.Go(func() error {
			hit, err := repair(repairCtx)
			tookEffect.CompareAndSwap(false, hit)
			return err
		})
	}
	err := all.Wait()
	fault.Repaired = r.api.Now()

	record.mu.Lock()
	defer record.mu.Unlock()
	if tookEffect.Load() {
		record.tookEffect = append(record.tookEffect, fault)
	}
	if err != nil {
		record.unrepaired = append(record.unrepaired, fmt.Errorf("%q could not be repaired: %w", f, err))
	}
}

func (r *run) breakAll(ctx context.Context, f schedule.Fault) []repairFunc {
	if f.Class == schedule.Backup {
		return []repairFunc{r.backUp(ctx, f)}
	}
	repairs := make([]repairFunc, len(f.Targets))
	var breaking sync.WaitGroup
	for i, target := range f.Targets {
		breaking.Go(func() { repairs[i] = r.breakTarget(ctx, f, target) })
	}
	breaking.Wait()
	return repairs
}

func (r *run) breakTarget(ctx context.Context, f schedule.Fault, target string) repairFunc {
	if simulator := r.simulation.System; simulator != nil && !slices.Contains([]schedule.Class{schedule.Process, schedule.Setting, schedule.Consumer}, f.Class) {
		return simulator.Break(f, target)
	}
	switch f.Class {
	case schedule.Network:
		delay, _ := time.ParseDuration(f.Value) // Only a delay has one.
		repair := r.system.links[target].Break(proxy.Mode(f.Action), delay)
		return func(context.Context) (bool, error) { return repair(), nil }
	case schedule.Disk:
		return r.breakDisk(ctx, target)
	case schedule.Setting:
		path := "settings/" + target + "." + f.Action
		return r.breakByAPI(ctx, r.operator.request(http.MethodPut, path, map[string]string{"value": f.Value}),
			new(r.operator.request(http.MethodPut, path, map[string]string{"value": "off"})))
	case schedule.Consumer:
		var undo *clients.Request
		if f.Action == "pause" {
			undo = new(r.operator.request(http.MethodPost, "consumers/resume/"+target, nil))
		}
		return r.breakByAPI(ctx, r.operator.request(http.MethodPost, "consumers/"+f.Action+"/"+target, nil), undo)
	default:
		failed := r.system.do(ctx, supervisor.Action(f.Action), target)
		return func(ctx context.Context) (bool, error) {
			return failed == nil, until(ctx, func() error { return r.system.do(ctx, supervisor.Start, target) })
		}
	}
}

// breakByAPI sets a fault through the operator API, which may itself be broken. The fault counts only if it
// is acknowledged, but is undone in any case. An unacknowledged request may still arrive late, so its fault is
// undone once more at the end of the run.
func (r *run) breakByAPI(ctx context.Context, do clients.Request, undo *clients.Request) repairFunc {
	failed := r.operator.Call(ctx, do, nil)
	if failed != nil && undo != nil {
		r.undoAgain.Store(undo, nil)
	}
	return func(ctx context.Context) (tookEffect bool, err error) {
		if undo != nil {
			_, err = r.operator.Retry(ctx, *undo, nil)
		}
		return failed == nil, err
	}
}
