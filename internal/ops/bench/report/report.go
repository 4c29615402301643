// Package report holds what a benchmark measured, and shows it as a table or a page.
package report

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/chirper/chirper/eventstore"
)

// A Report is the outcome of "chirper bench".
type Report struct {
	System    string               `json:"system"`
	Machine   string               `json:"machine"`
	Graph     string               `json:"graph"`
	Runs      int                  `json:"runs"`
	Scale     float64              `json:"scale"`
	Scenarios []*Scenario          `json:"scenarios"`
	Verdicts  []eventstore.Verdict `json:"verdicts"`
	Page      string               `json:"page"` // its path
}

// A Scenario is the outcome of all runs of one.
type Scenario struct {
	Name    string    `json:"name"`
	About   string    `json:"about"`
	Figures []*Figure `json:"figures"`
	Curve   []Point   `json:"curve,omitempty"`

	// CPU is the microseconds that each process spent for one operation at the peak, in the last run.
	CPU map[string]float64 `json:"cpu,omitempty"`

	Answered     int    `json:"answered"`
	Refused      int    `json:"refused"`
	Errors       int    `json:"errors"` // wrong answers included
	FirstFailure string `json:"firstError,omitempty"`
}

// A Figure is one thing that was measured in each run.
type Figure struct {
	Name   string    `json:"name"`
	Unit   string    `json:"unit"`
	Runs   []float64 `json:"runs"`
	Median float64   `json:"median"`
	Target
}

// A Target is what a figure should be on Cassandra, at full scale. Zero means no bound.
type Target struct {
	AtLeast float64 `json:"atLeast,omitempty"`
	AtMost  float64 `json:"atMost,omitempty"`
}

// A Point is one steady load, and the latency under it in milliseconds.
type Point struct {
	Offered  float64 `json:"offered"`
	Answered float64 `json:"answered"`
	Median   float64 `json:"median"`
	P99      float64 `json:"p99"`
}

// Record adds one run's value of a figure.
func (s *Scenario) Record(name string, value float64, unit string, target Target) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		value = 0 // A ratio to a run in which every call failed, which the errors tell of.
	}
	i := slices.IndexFunc(s.Figures, func(f *Figure) bool { return f.Name == name })
	if i < 0 {
		i, s.Figures = len(s.Figures), append(s.Figures, &Figure{Name: name, Unit: unit, Target: target})
	}
	f := s.Figures[i]
	f.Runs = append(f.Runs, value)
	f.Median = Median(f.Runs)
}

// Median returns the middle of one or more values.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// Value is the median with its unit.
func (f *Figure) Value() string { return Number(f.Median) + " " + f.Unit }

// Range is the lowest and the highest of several runs.
func (f *Figure) Range() string {
	if len(f.Runs) < 2 {
		return ""
	}
	return Number(slices.Min(f.Runs)) + " to " + Number(slices.Max(f.Runs))
}

// Missed reports whether the median is on the wrong side of a target.
func (f *Figure) Missed() bool { return f.Median < f.AtLeast || f.AtMost != 0 && f.Median > f.AtMost }

// Goal is the target in words.
func (f *Figure) Goal() string {
	switch {
	case f.AtLeast != 0:
		return "at least " + Number(f.AtLeast)
	case f.AtMost != 0:
		return "at most " + Number(f.AtMost)
	}
	return ""
}

// Number shows three significant digits.
func Number(value float64) string {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Costs lists where the CPU went, the most first.
func (s *Scenario) Costs() string {
	var costs []string
	for _, program := range slices.SortedFunc(maps.Keys(s.CPU), func(a, b string) int { return int(1000 * (s.CPU[b] - s.CPU[a])) }) {
		if s.CPU[program] >= 1 {
			costs = append(costs, fmt.Sprintf("%s %.0f", program, s.CPU[program]))
		}
	}
	return strings.Join(costs, ", ")
}

// Print writes the table.
func (r *Report) Print(out io.Writer) error {
	fmt.Fprintf(out, "%s\n%s\n%s\n", r.System, r.Machine, r.Graph)
	for _, s := range r.Scenarios {
		fmt.Fprintf(out, "\n%s: %s\n", s.Name, s.About)
		table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
		for _, f := range s.Figures {
			goal := f.Goal()
			if f.Missed() {
				goal += " (missed)"
			}
			fmt.Fprintf(table, "  %-44s\t%-14s\t%-18s\t%s\n", f.Name, f.Value(), f.Range(), goal)
		}
		if err := table.Flush(); err != nil {
			return err
		}
		if costs := s.Costs(); costs != "" {
			fmt.Fprintf(out, "  µs of CPU for each: %s\n", costs)
		}
		fmt.Fprintf(out, "  %d answered, %d refused, %d errors\n", s.Answered, s.Refused, s.Errors)
	}
	_, err := fmt.Fprintf(out, "\n%s\nLatency against load: %s\n", r.Verified(), r.Page)
	return err
}

// Verified says what "chirper verify" found.
func (r *Report) Verified() string {
	rows := 0
	for _, v := range r.Verdicts {
		if rows += v.Rows; !v.OK {
			return "Verify FAILED for " + v.Name + "."
		}
	}
	return fmt.Sprintf("Verify agrees on %d rows.", rows)
}

// Err fails on errors and wrong data. A missed target is no failure, since targets don't carry between machines.
func (r *Report) Err() (err error) {
	for _, s := range r.Scenarios {
		if s.Errors > 0 {
			err = errors.Join(err, fmt.Errorf("%s had %d errors, the first of them: %s", s.Name, s.Errors, s.FirstFailure))
		}
	}
	for _, v := range r.Verdicts {
		if !v.OK {
			err = errors.Join(err, fmt.Errorf("%s is not verified: %s", v.Name, strings.Join(v.Problems, "; ")))
		}
	}
	return err
}
