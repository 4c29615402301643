package schedule

import (
	"time"

	"github.com/chirper/chirper/internal/ops/supervisor"
)

// Restore returns a fault that exports some logs, lets users write for a while, ends those services, and
// puts the export back. It claims the database, which must be whole for that, so restores take turns.
func (s Shape) Restore(at, writeFor time.Duration, end supervisor.Action, logs ...string) Fault {
	f := Fault{At: at, For: writeFor, Class: Backup, Action: "restore", Targets: logs, Value: string(end), needs: []string{string(Database)}}
	for _, service := range logs {
		f.needs = append(f.needs, s.Stores[service]...)
	}
	return f
}

// restores are of one log, and at odds of one in four, of all. They grow rarer, as each takes longer than the
// last. None begins during a database fault, since all faults on its instances would wait behind it.
func (d random) restores(duration time.Duration, shape Shape, ofDatabase []Fault) (plan []Fault) {
	for at := d.between(time.Second, 4*time.Second); len(shape.Stores) > 0 && len(shape.Logs) > 0; {
		for _, f := range ofDatabase {
			if f.At <= at {
				at = max(at, f.nodesBack())
			}
		}
		if at >= duration {
			break
		}
		f := shape.Restore(at, d.between(300*time.Millisecond, 3*time.Second), oneOf(d, supervisor.Kill, supervisor.Stop), d.some(shape.Logs, 4)...)
		plan = append(plan, f)
		at += f.For + d.between(3*time.Second, 12*time.Second) + (at / 4).Round(time.Millisecond)
	}
	return plan
}
