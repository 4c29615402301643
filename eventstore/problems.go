package eventstore

import (
	"fmt"
	"slices"
)

const maxProblems = 10

// Problems collects what a [Projection] finds wrong with itself. It keeps the first ten, and counts the rest.
// Its zero value is ready for use.
type Problems struct {
	first []string
	more  int
}

// Addf notes one.
func (p *Problems) Addf(format string, args ...any) {
	if p.full() {
		p.more++
	} else {
		p.first = append(p.first, fmt.Sprintf(format, args...))
	}
}

func (p *Problems) full() bool { return len(p.first) == maxProblems }

// Verdict sums up a check of so many rows. If that failed with an error, the error is its only problem, since
// what half a check finds may not be wrong.
func (p *Problems) Verdict(name string, rows int64, err error) Verdict {
	problems := slices.Sorted(slices.Values(p.first))
	if err != nil {
		problems = []string{err.Error()}
	} else if p.more > 0 {
		problems = append(problems, fmt.Sprintf("and %d more", p.more))
	}
	return Verdict{Name: name, OK: len(problems) == 0, Rows: int(rows), Problems: problems}
}
