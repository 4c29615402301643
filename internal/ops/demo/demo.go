// Package demo tells Chirper's story in a terminal, by doing it to a running system.
//
// Everything that it reports is the response to a real request. Each step puts back what it changed,
// also when it fails or is interrupted.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/probe"
)

// A Result is what a run saw.
type Result struct {
	Sync     []Outage             `json:"sync"`
	Async    []Outage             `json:"async"`
	Resumed  Resumed              `json:"resumed"`
	Verdicts []eventstore.Verdict `json:"verify"`
	Broken   []string             `json:"broken"` // the promises that didn't hold
}

// Err is nil if every promise held.
func (r Result) Err() error {
	if len(r.Broken) == 0 {
		return nil
	}
	return fmt.Errorf(`a promise broke: %s; to see why, do the same under "chirper dev" and read its log`, strings.Join(r.Broken, "; "))
}

// A story is one run.
type story struct {
	admin
	Result
	prober *probe.Prober
	out    io.Writer
}

// Run tells the story on out. An error means that it couldn't be told; a broken promise is in the result.
func Run(ctx context.Context, system System, out io.Writer) (_ Result, err error) {
	s := &story{admin: newAdmin(system), Result: Result{Broken: []string{}}, prober: probe.New(system.URL, rand.Text()), out: out}
	services, mode, err := s.inspect(ctx)
	if err != nil {
		return Result{}, err
	}
	if err := s.prepare(ctx); err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, s.setMode(ctx, mode)) }()

	s.chapter("1. The usual design: services call each other (mode sync)",
		"Chirp asks like for counts, the feed asks friend and chirp, and like asks friend.")
	if s.Sync, err = s.killEach(ctx, "sync", services); err != nil {
		return Result{}, err
	}
	s.say("\n  A \"-\" is the dead service's own job, which has to wait for it. FAILS is someone else's.")
	if spreadIn(s.Sync) == 0 {
		s.recordBroken("no failure spread under mode sync, so the two tables compare nothing")
	}

	s.chapter("2. Chirper's design: each answers from its own data (mode async)",
		"Each service follows the others' logs, and keeps a copy of what it needs.")
	if s.Async, err = s.killEach(ctx, "async", services); err != nil {
		return Result{}, err
	}
	s.say("\n  Without activity, the page builds the feed by itself, from the chirp service.")
	for _, outage := range s.Async {
		for _, failure := range outage.spread() {
			s.recordBroken("with %s down, %q failed (%s)", outage.Down, failure.Name, failure.Problem)
		}
	}

	s.chapter("3. A consumer resumes from its stored offsets",
		"The consumer "+consumer+" is chirp's copy of the like log. Offsets are PARTITION:OFFSET.")
	if err := s.resume(ctx); err != nil {
		return Result{}, err
	}

	s.chapter("4. Verify", "After all that, each read model must equal a fresh fold of the logs.")
	if err := s.verify(ctx); err != nil {
		return Result{}, err
	}

	s.say("\nFailures that spread beyond the dead service: %d under sync, %d under async.", spreadIn(s.Sync), spreadIn(s.Async))
	if len(s.Broken) == 0 {
		s.say("Every promise held.")
	}
	return s.Result, nil
}

func (s *story) prepare(ctx context.Context) error {
	waiting, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if err := s.prober.Prepare(waiting); err != nil {
		return err
	}
	// Under sync, a read of chirps calls like only if it finds some.
	return s.awaitConsumers(ctx)
}

func (s *story) say(format string, args ...any) { fmt.Fprintf(s.out, format+"\n", args...) }

func (s *story) chapter(title, text string) {
	s.say("\n%s\n%s\n%s\n", title, strings.Repeat("─", len(title)), text)
}

func (s *story) recordBroken(format string, args ...any) {
	s.Broken = append(s.Broken, fmt.Sprintf(format, args...))
}
