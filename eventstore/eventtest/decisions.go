package eventtest

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

// Events is a list of payloads.
type Events = []eventstore.Payload

// A Case says what a decision does after some events. S is the entity's state, and A the decision's answer.
type Case[S, A any] struct {
	Given Events
	When  eventstore.Decision[S, A]

	Then    Events // none if nothing changes
	Answer  A
	Refused string // in place of Then and Answer: the code of the rejection
}

// Cases are cases by name.
type Cases[S, A any] = map[string]Case[S, A]

// Decisions runs each case as a subtest. Events and answers are compared as JSON, as they are stored.
//
// It also holds the code to the rules of [eventstore.Entity] and [eventstore.Decision]. A case fails if an
// event is missing from Entity.Events, if the decision changes the state that it is given, or if it decides
// otherwise when it runs again on a snapshot of that state.
func Decisions[S, A any](t *testing.T, entity eventstore.Entity[S], cases Cases[S, A]) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			t.Helper()
			if err := cases[name].check(entity); err != nil {
				t.Error(err)
			}
		})
	}
}

func (c Case[S, A]) check(entity eventstore.Entity[S]) error {
	switch {
	case c.When == nil:
		return errors.New("the case has no When")
	case c.Refused != "" && len(c.Then) > 0:
		return errors.New("the case has both Refused and Then, but a refused command causes no events")
	}
	state, err := apply(entity, *new(S), c.Given)
	if err != nil {
		return err
	}
	var restored S
	if err := throughJSON(state, &restored); err != nil {
		return fmt.Errorf("the state can't be kept in a snapshot: %w", err)
	}
	want := outcome(c.Answer, c.Then, nil)
	if c.Refused != "" {
		want = refusal(c.Refused)
	}

	before := show(state)
	answer, events, err := c.When(state)
	if got := outcome(answer, events, err); got != want {
		return fmt.Errorf("wrong decision on the state %.500s\n got: %s\nwant: %s", before, got, want)
	}
	if after := show(state); after != before {
		return fmt.Errorf("the decision changed the state, which only Apply may do\nbefore: %s\n after: %s", before, after)
	}
	if got := outcome(c.When(restored)); got != want {
		return fmt.Errorf("wrong decision when it ran again, on the snapshot %.500s: "+
			"the state's fields must be exported, and a decision must remember nothing\n got: %s\nwant: %s", before, got, want)
	}
	if err != nil {
		return nil // It is the rejection that was wanted, so nothing else is stored.
	}
	if err := errors.Join(exported(answer), throughJSON(answer, new(A))); err != nil {
		return fmt.Errorf("the answer can't be stored: %w", err)
	}
	_, err = apply(entity, state, events)
	return err
}

// apply passes each event through JSON first, as the log does.
func apply[S any](entity eventstore.Entity[S], state S, events Events) (S, error) {
	for _, event := range events {
		i := slices.IndexFunc(entity.Events, func(known eventstore.Payload) bool { return known.EventType() == event.EventType() })
		if i < 0 {
			return state, fmt.Errorf("event type %s is missing from Entity.Events", event.EventType())
		}
		stored := reflect.New(reflect.TypeOf(entity.Events[i]))
		if err := errors.Join(exported(event), throughJSON(event, stored.Interface())); err != nil {
			return state, fmt.Errorf("event %s can't be stored: %w", event.EventType(), err)
		}
		state = entity.Apply(state, stored.Elem().Interface().(eventstore.Payload))
	}
	return state, nil
}

// outcome describes what a decision returned. Two outcomes are the same if their descriptions are.
func outcome(answer any, events Events, err error) string {
	if rejection, ok := errors.AsType[*eventstore.Rejection](err); ok {
		return refusal(rejection.Code)
	}
	if err != nil {
		return "an error that is no rejection: " + err.Error()
	}
	if len(events) == 0 {
		return "the answer " + show(answer) + " and no events"
	}
	lines := []string{"the answer " + show(answer)}
	for _, event := range events {
		lines = append(lines, event.EventType()+" "+show(event))
	}
	return strings.Join(lines, "\n      and ")
}

func refusal(code string) string { return fmt.Sprintf("refused with %q", code) }
