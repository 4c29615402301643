package sim

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

// An Outcome is what came of a run.
type Outcome struct {
	Config
	chaos.Record
	Days      [][]schedule.Fault // the schedule of each
	Simulated time.Duration
	Faults    map[string]int // by kind, those that took effect
}

// count takes a fault that strikes a share of writes or connections for as many as it struck, and any other for one.
func (o *Outcome) count(struck map[string]int) {
	maps.Copy(o.Faults, struck)
	for _, f := range o.History.Faults {
		if f.Class != schedule.Writes && f.Class != schedule.Connections {
			o.Faults[string(f.Class)+"/"+f.Action]++
		}
	}
}

// Summary is one line, which ends with the faults by kind.
func (o *Outcome) Summary() string {
	total, kinds, acknowledged := 0, "", 0
	for _, kind := range slices.Sorted(maps.Keys(o.Faults)) {
		total, kinds = total+o.Faults[kind], kinds+fmt.Sprintf(" %s=%d", kind, o.Faults[kind])
	}
	for _, op := range o.History.Writes() {
		if op.Result().Outcome == history.Done {
			acknowledged++
		}
	}
	return fmt.Sprintf("seed %d: %s simulated, %d operations, %d acknowledged writes, %d faults:%s",
		o.Seed, o.Simulated.Round(time.Second), len(o.History.Ops), acknowledged, total, kinds)
}

// Violations has the first of each check that failed, one to a line. It is empty if the run passed.
func (o *Outcome) Violations() string {
	var text strings.Builder
	for _, r := range o.Results {
		if r.Failed > 0 {
			fmt.Fprintf(&text, "the check %q failed: %s\n", r.Name, r.Violations[0])
		}
	}
	return text.String()
}

// schedule lists the faults as they were planned, with times from the start of each day.
func (o *Outcome) schedule() string {
	var text strings.Builder
	for day, plan := range o.Days {
		if day > 0 {
			fmt.Fprintf(&text, "a night of %s\n", o.Nights[day-1])
		}
		for _, f := range plan {
			fmt.Fprintf(&text, "%7.3f s for %.3f s: %s\n", f.At.Seconds(), f.For.Seconds(), f)
		}
	}
	return text.String()
}
