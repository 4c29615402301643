package sim

import (
	"context"
	"runtime/pprof"
	"sync"
	"unsafe"

	"github.com/chirper/chirper/internal/machine"
)

// A goroutine inherits the profiler's labels from the one that starts it. So those tell which process any
// goroutine belongs to, even one that net/http has started, and a profile can be split by process.
type label = unsafe.Pointer

// Package pprof can set a goroutine's labels and not get them. The runtime keeps this function for those who must.
//
//go:linkname ownLabel runtime/pprof.runtime_getProfLabel
func ownLabel() label

var byLabel sync.Map // of *process

func init() {
	machine.Simulate(func() machine.Simulated {
		if p := current(); p != nil {
			return p
		}
		return nil
	})
}

// enter makes the calling goroutine the process's first.
func (p *process) enter() {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("process", p.name)))
	p.labels = ownLabel()
	byLabel.Store(p.labels, p)
}

func (p *process) forget() { byLabel.Delete(p.labels) }

// current returns nil outside a simulation, and in a function that [time.AfterFunc] runs.
func current() *process {
	found, _ := byLabel.Load(ownLabel())
	p, _ := found.(*process)
	return p
}
