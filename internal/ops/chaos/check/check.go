// Package check compares a run's history with the logs, and both with what the API shows. It knows
// the rules from docs/api.md, and shares no code with the services that it checks.
//
// A restore forks the history. No check allows for that: each is run on every [history.Branch] in turn.
package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// maxViolations is how many a result keeps. One fault of the system tends to cause hundreds.
const maxViolations = 10

// A Result is the outcome of one check.
type Result struct {
	Name       string      `json:"name"`
	Claim      string      `json:"claim"`
	Checked    int         `json:"checked"`
	Unit       string      `json:"unit"` // of Checked
	Failed     int         `json:"failed"`
	Violations []Violation `json:"violations,omitempty"` // the earliest few
}

// A Violation is one way in which a claim is false.
type Violation struct {
	Op     *history.Op `json:"operation,omitempty"` // that shows it, if any does
	Detail string      `json:"detail"`
}

func (v Violation) String() string {
	if v.Op == nil {
		return v.Detail
	}
	return v.Op.String() + ": " + v.Detail
}

func (v Violation) at() time.Duration {
	if v.Op == nil {
		return math.MaxInt64
	}
	return v.Op.Start()
}

// Fail adds a violation, unless an earlier branch of the history has shown the same.
func (r *Result) Fail(op *history.Op, format string, args ...any) {
	found := Violation{op, fmt.Sprintf(format, args...)}
	if op != nil && slices.ContainsFunc(r.Violations, func(v Violation) bool { return v.String() == found.String() }) {
		return
	}
	r.Failed++
	r.Violations = append(r.Violations, found)
	slices.SortStableFunc(r.Violations, func(a, b Violation) int { return cmp.Compare(a.at(), b.at()) })
	r.Violations = r.Violations[:min(len(r.Violations), maxViolations)]
}

// First returns the first check that failed, or nil. Checks come in the order of cause and effect: a
// lost write also makes histories impossible and read models wrong.
func First(results []Result) *Result {
	if i := slices.IndexFunc(results, func(r Result) bool { return r.Failed > 0 }); i >= 0 {
		return &results[i]
	}
	return nil
}
