package supervisor

import (
	"context"
	"slices"
	"sync"
	"time"
)

// A State is what an instance's process is doing.
type State string

// An instance stays Up while its process runs, even if its database is away.
const (
	Starting State = "starting"
	Up       State = "up"
	Frozen   State = "frozen"
	Down     State = "down"
)

// A Status is one row of "chirper ps". An instance that is down has pid 0 and its last address.
type Status struct {
	Service  string `json:"service"`
	Instance int    `json:"instance"`
	PID      int    `json:"pid"`
	Addr     string `json:"addr"`
	State    State  `json:"state"`
}

// List returns the status of every instance. It first asks those that are starting once more, so
// that a process which the caller has seen serving is listed as up.
func (s *Supervisor) List(ctx context.Context) []Status {
	ctx, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
	defer cancel()
	var probing sync.WaitGroup
	for _, in := range s.instances {
		if p := in.serving(); p != nil && !p.up.Load() {
			probing.Go(func() { _ = in.probe(ctx, p) })
		}
	}
	probing.Wait()
	return statuses(s.instances)
}

// Runs reports whether a program has a process that is neither frozen nor down.
func (s *Supervisor) Runs(name string) bool {
	return slices.ContainsFunc(statuses(s.instances), func(status Status) bool {
		return status.Service == name && (status.State == Starting || status.State == Up)
	})
}

func statuses(instances []*instance) []Status {
	list := make([]Status, len(instances))
	for i, in := range instances {
		list[i] = in.status()
	}
	return list
}

func (in *instance) status() Status {
	in.mu.Lock()
	p := in.current
	in.mu.Unlock()

	status := Status{Service: in.program.Name, Instance: in.number, State: Down}
	if p == nil {
		return status
	}
	status.Addr = p.addr
	switch {
	case !p.alive():
		return status
	case p.frozen.Load():
		status.State = Frozen
	case p.up.Load():
		status.State = Up
	default:
		status.State = Starting
	}
	status.PID = p.cmd.Process.Pid
	return status
}
