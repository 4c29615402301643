package chaos

import (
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

// mendPatience is enough for a database node to come back on a busy machine.
const mendPatience = 4 * time.Minute

type faults struct {
	mu       sync.Mutex
	took     []history.Fault
	unmended []error
}

// A mender undoes a fault on one target, and reports whether it had taken effect.
type mender func(context.Context) (took bool, err error)

// inject carries out a plan, and returns when all is mended. A fault waits while an earlier one still
// has its targets, and is left out if the run ends meanwhile.
func (r *run) inject(ctx context.Context, plan []schedule.Fault) *faults {
	during, cancel := context.WithTimeout(ctx, r.Duration)
	defer cancel()
	// Someone else's system is mended even after Ctrl-C.
	mending := ctx
	if r.Running != nil {
		mending = context.WithoutCancel(ctx)
	}

	var all sync.WaitGroup
	record, began, latest := new(faults), time.Now(), map[string]chan struct{}{}
	for _, f := range plan {
		if !retry.Pause(during, f.At-time.Since(began)) {
			break
		}
		var earlier []chan struct{}
		mended := make(chan struct{})
		for _, claim := range f.Claims() {
			if latest[claim] != nil {
				earlier = append(earlier, latest[claim])
			}
			latest[claim] = mended
		}
		all.Go(func() {
			defer close(mended)
			for _, done := range earlier {
				<-done
			}
			if during.Err() == nil {
				r.inflict(during, mending, f, record)
			}
		})
	}
	<-during.Done()
	all.Wait()
	mending, cancel = context.WithTimeout(mending, patience)
	defer cancel()
	for undo := range r.undoAgain.Range {
		if _, err := r.operator.Insist(mending, *undo.(*clients.Request), nil); err != nil {
			record.unmended = append(record.unmended, err)
		}
	}
	slices.SortFunc(record.took, func(a, b history.Fault) int { return int(a.Start - b.Start) })
	return record
}

func (r *run) inflict(during, mending context.Context, f schedule.Fault, record *faults) {
	mending, cancel := context.WithTimeout(mending, f.For+mendPatience)
	defer cancel()
	fault := history.Fault{Fault: f, Start: r.api.Now()}
	menders := make([]mender, len(f.Targets))
	var striking sync.WaitGroup
	for i, target := range f.Targets {
		striking.Go(func() { menders[i] = r.strike(mending, f, target) })
	}
	striking.Wait()
	retry.Pause(during, f.For)

	fault.End = r.api.Now()
	var took atomic.Bool
	var all errgroup.Group
	for _, mend := range menders {
		all.Go(func() error {
			hit, err := mend(mending)
			took.CompareAndSwap(false, hit)
			return err
		})
	}
	err := all.Wait()
	fault.Mended = r.api.Now()

	record.mu.Lock()
	defer record.mu.Unlock()
	if took.Load() {
		record.took = append(record.took, fault)
	}
	if err != nil {
		record.unmended = append(record.unmended, fmt.Errorf("%q could not be mended: %w", f, err))
	}
}

func (r *run) strike(ctx context.Context, f schedule.Fault, target string) mender {
	switch f.Class {
	case schedule.Network:
		delay, _ := time.ParseDuration(f.Value) // Only a delay has one.
		mend := r.system.links[target].Break(proxy.Mode(f.Action), delay)
		return func(context.Context) (bool, error) { return mend(), nil }
	case schedule.Setting:
		path := "settings/" + target + "." + f.Action
		return r.order(ctx, r.operator.request(http.MethodPut, path, map[string]string{"value": f.Value}),
			new(r.operator.request(http.MethodPut, path, map[string]string{"value": "off"})))
	case schedule.Consumer:
		var undo *clients.Request
		if f.Action == "pause" {
			undo = new(r.operator.request(http.MethodPost, "consumers/resume/"+target, nil))
		}
		return r.order(ctx, r.operator.request(http.MethodPost, "consumers/"+f.Action+"/"+target, nil), undo)
	default:
		failed := r.system.do(ctx, supervisor.Action(f.Action), target)
		return func(ctx context.Context) (bool, error) {
			return failed == nil, until(ctx, func() error { return r.system.do(ctx, supervisor.Start, target) })
		}
	}
}

// order is a fault that goes through the broken system. It counts only if it is acknowledged, but is
// undone in any case. One that got no answer may yet arrive, so it is undone once more at the end.
func (r *run) order(ctx context.Context, do clients.Request, undo *clients.Request) mender {
	failed := r.operator.Call(ctx, do, nil)
	if failed != nil && undo != nil {
		r.undoAgain.Store(undo, nil)
	}
	return func(ctx context.Context) (took bool, err error) {
		if undo != nil {
			_, err = r.operator.Insist(ctx, *undo, nil)
		}
		return failed == nil, err
	}
}
