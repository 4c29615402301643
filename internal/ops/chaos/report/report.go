// Package report sums up a chaos run as text, as JSON and as a timeline.
package report

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

// Setup is what was asked for.
type Setup struct {
	Seed     uint64
	Duration time.Duration
	System   string
}

// A Report is the outcome of a run. Times are in seconds.
type Report struct {
	Passed     bool           `json:"passed"`
	Seed       uint64         `json:"seed"`
	Duration   float64        `json:"duration"`
	System     string         `json:"system"`
	Faults     int            `json:"faults"` // that took effect
	Operations int            `json:"operations"`
	Writes     Writes         `json:"writes"`
	Kinds      []Kind         `json:"kinds"`
	Services   []Service      `json:"services"`
	Restores   []Restore      `json:"restores,omitempty"`
	SettledIn  float64        `json:"settledIn"` // from the last request until every consumer had caught up
	Checks     []check.Result `json:"checks"`
	Timeline   string         `json:"timeline"`
	Evidence   string         `json:"evidence,omitempty"`
}

// Writes counts operations by how they ended.
type Writes struct {
	Acknowledged int `json:"acknowledged"`
	Rejected     int `json:"rejected"`
	Refused      int `json:"refused"`
	InDoubt      int `json:"inDoubt"` // of all three, those that had a try of unknown outcome
}

// A Kind sums up the faults of one action. Recovery is from when the repair began until it was complete
// and the target's service had responded to a new request.
type Kind struct {
	Name           string  `json:"name"`
	Faults         int     `json:"faults"`
	MedianRecovery float64 `json:"medianRecovery"`
	WorstRecovery  float64 `json:"worstRecovery"`
}

// A Service sums up the requests to one service.
type Service struct {
	Name         string  `json:"name"`
	Requests     int     `json:"requests"`
	Availability float64 `json:"availability"` // the share that got a definite outcome
	Median       float64 `json:"median"`       // of the time to a response
	P99          float64 `json:"p99"`
	LongestGap   float64 `json:"longestGap"` // from a failed request to the next response
}

// New sums up a history.
func New(setup Setup, h *history.History, checks []check.Result, settledIn time.Duration) *Report {
	r := &Report{
		Passed: check.First(checks) == nil, Seed: setup.Seed, Duration: setup.Duration.Seconds(), System: setup.System,
		Faults: len(h.Faults), Operations: len(h.Ops), SettledIn: settledIn.Seconds(), Checks: checks, Restores: restores(h),
	}
	for _, op := range h.Writes() {
		r.Writes.add(op)
	}
	tries := triesByService(h)
	for _, name := range slices.Sorted(maps.Keys(tries)) {
		r.Services = append(r.Services, sumUp(name, tries[name]))
	}
	recoveries := map[string][]time.Duration{}
	for _, f := range h.Faults {
		recoveries[kindOf(f)] = append(recoveries[kindOf(f)], recovery(f, tries))
	}
	for _, name := range slices.Sorted(maps.Keys(recoveries)) {
		times := recoveries[name]
		r.Kinds = append(r.Kinds, Kind{name, len(times), quantile(times, 0.5), quantile(times, 1)})
	}
	return r
}

func (w *Writes) add(op *history.Op) {
	switch op.Result().Outcome {
	case history.Done:
		w.Acknowledged++
	case history.Rejected:
		w.Rejected++
	case history.Refused:
		w.Refused++
	}
	for _, try := range op.Tries {
		if try.Outcome == history.Unknown {
			w.InDoubt++
		}
		if try.Outcome != history.Refused {
			break
		}
	}
}

func kindOf(f history.Fault) string { return string(f.Class) + " " + f.Action }

// triesByService has each list in the order of the tries' ends.
func triesByService(h *history.History) map[string][]history.Try {
	tries := map[string][]history.Try{}
	for _, op := range h.Ops {
		tries[op.Kind.Service()] = append(tries[op.Kind.Service()], op.Tries...)
	}
	for _, list := range tries {
		slices.SortFunc(list, func(a, b history.Try) int { return int(a.End - b.End) })
	}
	return tries
}

func sumUp(name string, tries []history.Try) Service {
	var took []time.Duration
	var longest, failingSince time.Duration
	for _, try := range tries {
		if failingSince != 0 {
			longest = max(longest, try.End-failingSince)
		}
		if try.Outcome.Definite() {
			took, failingSince = append(took, try.End-try.Start), 0
		} else if failingSince == 0 {
			failingSince = try.End
		}
	}
	return Service{name, len(tries), float64(len(took)) / float64(len(tries)), quantile(took, 0.5), quantile(took, 0.99), longest.Seconds()}
}

// targetOf returns the service, the gateway or the database that a fault targets.
func targetOf(f history.Fault) string {
	target := strings.TrimPrefix(strings.TrimPrefix(f.Targets[0], "all → "), "clients → ")
	name, _, _ := strings.Cut(target, "/")
	return name
}

// recovery is the time until the target responds again. For the gateway or the database, a response of
// any service counts.
func recovery(f history.Fault, tries map[string][]history.Try) time.Duration {
	var responses []time.Duration
	for service, list := range tries {
		if own := tries[targetOf(f)] != nil; own && service != targetOf(f) || f.Class == schedule.Database && (service == "presence" || service == "search") {
			continue
		}
		from, _ := slices.BinarySearchFunc(list, f.End, func(t history.Try, at time.Duration) int { return int(t.End - at) })
		if i := slices.IndexFunc(list[from:], func(t history.Try) bool { return t.Start >= f.End && t.Outcome.Definite() }); i >= 0 {
			responses = append(responses, list[from+i].End)
		}
	}
	if responses == nil {
		return f.Repaired - f.End
	}
	return max(f.Repaired, slices.Min(responses)) - f.End
}

func quantile(times []time.Duration, q float64) float64 {
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return times[int(q*float64(len(times)-1))].Seconds()
}
