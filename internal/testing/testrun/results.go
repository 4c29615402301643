package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const module = "github.com/chirper/chirper/"

// results prints the events of "go test -json" as "go test" would, and remembers the skips, of which
// that says nothing. Several jobs may use it at once.
type results struct {
	mu      sync.Mutex
	out     io.Writer
	held    map[test][]string   // the output of tests that haven't passed yet
	skipped map[string][]string // the names, by reason
	times   []string
}

type test struct{ Package, Test string }

func newResults(out io.Writer) *results {
	return &results{out: out, held: map[test][]string{}, skipped: map[string][]string{}}
}

func (r *results) read(events io.Reader) error {
	lines := bufio.NewScanner(events)
	for lines.Scan() {
		r.event(lines.Bytes())
	}
	return lines.Err()
}

func (r *results) event(line []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var e struct {
		test
		Action, Output string
	}
	switch {
	case json.Unmarshal(line, &e) != nil:
		fmt.Fprintln(r.out, string(line))
	case e.Test != "":
		r.testEvent(e.test, e.Action, e.Output)
	case e.Action == "fail":
		r.flush(e.Package)
	case e.Output != "PASS\n" && !strings.HasSuffix(e.Output, "[no test files]\n"):
		fmt.Fprint(r.out, e.Output)
	}
}

var logPrefix = regexp.MustCompile(`^\s+\S+\.go:\d+: `)

func (r *results) testEvent(t test, action, output string) {
	switch action {
	case "output":
		if !strings.HasPrefix(output, "=== ") {
			r.held[t] = append(r.held[t], output)
		}
		return
	case "fail":
		fmt.Fprint(r.out, strings.Join(r.held[t], ""))
	case "skip":
		reason := "no reason given"
		for _, line := range r.held[t] {
			if prefix := logPrefix.FindString(line); prefix != "" {
				reason = strings.TrimSpace(line[len(prefix):])
			}
		}
		r.skipped[reason] = append(r.skipped[reason], strings.TrimPrefix(t.Package, module)+" "+t.Test)
	case "pass":
	default:
		return
	}
	delete(r.held, t)
}

// flush shows the tests that were still running when their package timed out or crashed.
func (r *results) flush(pkg string) {
	for t, output := range r.held {
		if t.Package == pkg {
			fmt.Fprintf(r.out, "--- UNFINISHED: %s\n%s", t.Test, strings.Join(output, ""))
			delete(r.held, t)
		}
	}
}

func (r *results) skip(name, reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.skipped[reason] = append(r.skipped[reason], name)
}

func (r *results) timed(job string, elapsed, processor time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.times = append(r.times, fmt.Sprintf("%7.0f s %7.0f s  %s", processor.Seconds(), elapsed.Seconds(), job))
}

// listTimes shows where a run's time went, the dearest job first. The shared Cassandra node's is not counted.
func (r *results) listTimes() {
	slices.Sort(r.times)
	slices.Reverse(r.times)
	fmt.Fprintf(r.out, "\n%9s %9s\n%s\n", "processor", "elapsed", strings.Join(r.times, "\n"))
}

// listSkips prints what was skipped, and reports whether anything was.
func (r *results) listSkips() bool {
	for _, reason := range slices.Sorted(maps.Keys(r.skipped)) {
		fmt.Fprintf(r.out, "\nSKIPPED: %s\n\t%s\n", reason, strings.Join(r.skipped[reason], "\n\t"))
	}
	return len(r.skipped) > 0
}
