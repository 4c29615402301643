package sim

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/proxy"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/settings"
)

// A fault is one that is in force on one target. Clocks, connections and stores look for those that bear on them.
type fault struct {
	schedule.Fault
	from, to string        // the node, or the ends of the link
	by       time.Duration // of a delay or a jump
	share    float64
	repaired chan struct{}
	hit      bool // something has met it
}

// Break implements [chaos.Simulator].
func (w *world) Break(planned schedule.Fault, target string) (repair func(context.Context) (bool, error)) {
	if planned.Class == schedule.Night {
		return w.switchOff()
	}
	f := &fault{Fault: planned, by: settings.Duration(planned.Value), share: settings.Share(planned.Value), repaired: make(chan struct{})}
	if f.from, f.to, _ = strings.Cut(target, " → "); f.to == "" {
		f.from = target[strings.LastIndex(target, " ")+1:] // as in "clock of like/1"
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.faults = append(w.faults, f); f.is(proxy.Cut) {
		w.cut(f)
	}
	return func(context.Context) (bool, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.faults = slices.DeleteFunc(w.faults, func(other *fault) bool { return other == f })
		close(f.repaired)
		return f.hit, nil
	}
}

func (f *fault) is(mode proxy.Mode) bool {
	return f.Class == schedule.Network && f.Action == string(mode)
}

// covers reports whether the fault is on the way from one node to another. The way back is another link.
func (f *fault) covers(from, to string) bool {
	return (f.from == from || f.from == "all") && (f.to == to || f.to == "all" && to != databaseName)
}

func (w *world) faultOn(class schedule.Class, node string) *fault {
	for _, f := range w.faults {
		if f.Class == class && f.from == node {
			return f
		}
	}
	return nil
}

func (w *world) faultBetween(mode proxy.Mode, from, to string) *fault {
	for _, f := range w.faults {
		if f.is(mode) && f.covers(from, to) {
			f.hit = true
			return f
		}
	}
	return nil
}

// strikes throws the dice for a fault that has a share, and counts a strike by what it met.
func (w *world) strikes(f *fault, victim string) bool {
	if w.dice.Float64() >= f.share {
		return false
	}
	f.hit = true
	w.struck[victim+"/"+f.Action]++
	return true
}
