package eventtest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
)

// maxFirings ends a case whose timers keep each other going.
const maxFirings = 200

// A TimerCase says what an entity's timers do after some events, when time passes.
type TimerCase struct {
	Key   string // of the entity, for timers that use it
	Given Events
	When  time.Time // time passes up to and including this

	Then Events // none if nothing happens
}

// TimerCases are cases by name.
type TimerCases = map[string]TimerCase

// Timers runs each case as a subtest. It fires each timer that falls due, in order and just on time, and
// those that follow from its events. It doesn't call [eventstore.Timer.Prepare].
//
// Each firing is held to the rules that [Decisions] checks. A case also fails if a timer's events leave it
// due at the same time, since it would never fire again.
func Timers[S any](t *testing.T, entity eventstore.Entity[S], cases TimerCases) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			t.Helper()
			if err := checkTimers(entity, cases[name]); err != nil {
				t.Error(err)
			}
		})
	}
}

func checkTimers[S any](entity eventstore.Entity[S], c TimerCase) error {
	if c.When.IsZero() {
		return errors.New("the case has no When")
	}
	state, err := apply(entity, *new(S), c.Given)
	var happened Events
	var now time.Time
	for firings := 0; err == nil; firings++ {
		timer, due := firstDue(entity, state)
		if due.IsZero() || due.After(c.When) {
			break
		}
		if firings == maxFirings {
			return fmt.Errorf("the timer %q is still due after %d firings", timer.Name, firings)
		}
		if due.After(now) {
			now = due.UTC()
		}
		fire := func(s S) (bool, Events, error) {
			return true, timer.Fire(s, eventstore.Firing{Key: c.Key, Due: due, Now: now}), nil
		}
		_, events, _ := fire(state)
		if err := (Case[S, bool]{Given: slices.Concat(c.Given, happened), When: fire, Then: events, Answer: true}).check(entity); err != nil {
			return fmt.Errorf("the timer %q: %w", timer.Name, err)
		}
		happened = append(happened, events...)
		if state, err = apply(entity, state, events); err == nil && timer.Due(state).Equal(due) {
			return fmt.Errorf("the timer %q is still due at %v after it has fired: its events must change what Due returns", timer.Name, due)
		}
	}
	if got, want := describe(happened), describe(c.Then); err == nil && got != want {
		return fmt.Errorf("wrong events by %v\n got: %s\nwant: %s", c.When, got, want)
	}
	return err
}

func firstDue[S any](entity eventstore.Entity[S], state S) (first eventstore.Timer[S], at time.Time) {
	for _, timer := range entity.Timers {
		if due := timer.Due(state); !due.IsZero() && (at.IsZero() || due.Before(at)) {
			first, at = timer, due
		}
	}
	return first, at
}

func describe(events Events) string {
	lines := make([]string, len(events))
	for i, event := range events {
		lines[i] = event.EventType() + " " + show(event)
	}
	return cmp.Or(strings.Join(lines, "\n      and "), "no events")
}
