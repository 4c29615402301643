// Package schedule turns a seed into a list of faults. It uses no clock and does no I/O, so the same
// seed, duration and shape always give the same list.
package schedule

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/proxy"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

// A Class says what a fault's targets are, and so what its action means.
type Class string

// The classes of fault.
const (
	Process  Class = "process"  // a supervisor.Action on instances
	Database Class = "database" // the same on database nodes
	Network  Class = "network"  // a proxy.Mode on links
	Setting  Class = "setting"  // a key of "chirper set" for a service
	Consumer Class = "consumer" // "pause" or "rebuild" for a consumer
	Disk     Class = "disk"     // "fill" for instances
	Backup   Class = "backup"   // "restore" for the logs of some services

	// Only a simulation has these.
	Writes      Class = "write"      // a share of an instance's writes is "lost", "late", "ambiguous" or "torn"
	Connections Class = "connection" // a share of what is sent on a link ends in a "reset"
	Clock       Class = "clock"      // a machine's clock makes a "jump", and later jumps back
	Night       Class = "night"      // "switch-off" for everything
)

// A Fault breaks all its targets at one time, and is repaired after a while.
type Fault struct {
	At      time.Duration `json:"at"`
	For     time.Duration `json:"for"`
	Class   Class         `json:"class"`
	Action  string        `json:"action"`
	Targets []string      `json:"targets"`
	Value   string        `json:"value,omitempty"` // of a delay, a setting, a share or a jump, or how a restore ends its services

	needs []string // of a restore or a rolling restart: what must be whole meanwhile
}

func (f Fault) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Action, strings.Join(f.Targets, " and "), f.Value))
}

// Claims names what no other fault may break until this one is repaired. Database faults take turns,
// so that two nodes are down only when that is meant.
func (f Fault) Claims() []string {
	if f.Class == Database {
		return []string{string(Database)}
	}
	if f.needs != nil {
		return f.needs
	}
	return slices.Sorted(slices.Values(f.Targets))
}

// A Shape is what a system has that can be broken. Any of it may be empty.
type Shape struct {
	Instances [][]string // the instances of each service, and of the gateway
	Nodes     []string   // of the database
	Links     [][]string // sets of links that may fail together
	Logs      []string   // the services that have a log
	Consumers []string
	Disks     [][]string // the instances that share each

	// Stores has, for each service, its instances and their links to its store. Without it no log is restored.
	Stores map[string][]string
}

// nodeStart is about how long a killed database node takes to come back.
const nodeStart = 35 * time.Second

// Plan returns the faults of a run in order. About three are at work at any time.
func Plan(seed uint64, duration time.Duration, shape Shape) (plan []Fault) {
	d := random{rand.New(rand.NewPCG(seed, 0))}
	free := map[string]time.Duration{} // when each claim ends
	for at := time.Duration(0); ; {
		if at += d.between(100*time.Millisecond, time.Second); at >= duration {
			break
		}
		for range 20 {
			f := d.fault(shape)
			if f.Targets == nil || slices.ContainsFunc(f.Claims(), func(claim string) bool { return free[claim] > at }) {
				continue
			}
			f.At = at
			for _, claim := range f.Claims() {
				free[claim] = at + f.For + time.Second
			}
			plan = append(plan, f)
			break
		}
	}
	ofDatabase := random{rand.New(rand.NewPCG(seed, 1))}.databaseFaults(duration, shape.Nodes)
	plan = slices.Concat(plan, ofDatabase, random{rand.New(rand.NewPCG(seed, 2))}.restores(duration, shape, ofDatabase))
	plan = append(plan, random{rand.New(rand.NewPCG(seed, 3))}.fullDisks(duration, shape.Disks)...)
	slices.SortStableFunc(plan, func(a, b Fault) int { return cmp.Compare(a.At, b.At) })
	return plan
}

type random struct{ *rand.Rand }

func (d random) between(least, most time.Duration) time.Duration {
	return (least + time.Duration(d.Int64N(int64(most-least)))).Round(time.Millisecond)
}

func oneOf[T any](d random, choices ...T) (choice T) {
	if len(choices) == 0 {
		return choice
	}
	return choices[d.IntN(len(choices))]
}

// some returns one of the targets, and at odds of one in n, all.
func (d random) some(targets []string, n int) []string {
	if len(targets) == 0 || d.IntN(n) == 0 {
		return targets
	}
	return []string{oneOf(d, targets...)}
}

// fault returns one with no targets if the shape lacks what was drawn. Some faults are shorter than
// the system's own timeouts, which are from 1.5 to 4 seconds, and some are longer.
func (d random) fault(shape Shape) Fault {
	f := Fault{For: oneOf(d, d.between(100*time.Millisecond, time.Second), d.between(time.Second, 2*time.Second), d.between(time.Second, 5*time.Second))}
	switch roll := d.IntN(100); {
	case roll < 40:
		action := oneOf(d, supervisor.Kill, supervisor.Kill, supervisor.Freeze, supervisor.Freeze, supervisor.Stop, supervisor.Recycle)
		f.Class, f.Action, f.Targets = Process, string(action), d.some(oneOf(d, shape.Instances...), 5)
		if action == supervisor.Recycle {
			f.For = 0
		}
	case roll < 80:
		mode := oneOf(d, proxy.Cut, proxy.Delay, proxy.Stall, proxy.BlackHole, proxy.LoseResponses)
		f.Class, f.Action, f.Targets = Network, string(mode), oneOf(d, shape.Links...)
		if mode == proxy.Delay {
			f.Value = d.between(50*time.Millisecond, 800*time.Millisecond).String()
		}
	case roll < 93 && len(shape.Logs) > 0:
		setting := oneOf(d, [2]string{"slow", "300ms"}, [2]string{"fail-store", "30%"}, [2]string{"deliver-twice", "on"}, [2]string{"delay-stream", "700ms"})
		f.Class, f.Action, f.Value, f.Targets = Setting, setting[0], setting[1], []string{oneOf(d, shape.Logs...)}
	case len(shape.Consumers) > 0:
		f.Class, f.Action, f.Targets = Consumer, oneOf(d, "pause", "rebuild", "rebuild"), []string{oneOf(d, shape.Consumers...)}
		if f.Action == "rebuild" {
			f.For = 0
		}
	}
	return f
}

// databaseFaults break one node, and at odds of one in four, two.
func (d random) databaseFaults(duration time.Duration, nodes []string) (plan []Fault) {
	for at := d.between(2*time.Second, 8*time.Second); at < duration && len(nodes) > 0; {
		f := Fault{At: at, For: d.between(2*time.Second, 10*time.Second), Class: Database, Action: string(oneOf(d, supervisor.Kill, supervisor.Freeze))}
		for _, node := range d.Perm(len(nodes))[:min(len(nodes), oneOf(d, 1, 1, 1, 2))] {
			f.Targets = append(f.Targets, nodes[node])
		}
		plan, at = append(plan, f), f.nodesBack()+d.between(5*time.Second, 12*time.Second)
	}
	return plan
}

// nodesBack is about when a database fault has been repaired.
func (f Fault) nodesBack() time.Duration {
	if f.Action == string(supervisor.Kill) {
		return f.At + f.For + nodeStart
	}
	return f.At + f.For
}
