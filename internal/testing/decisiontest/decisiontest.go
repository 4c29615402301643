// Package decisiontest tests an entity's decisions as given, when, then. They are pure, so it needs
// no store.
package decisiontest

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

// Events is a list of payloads.
type Events = []eventstore.Payload

// A Case is what a decision should do after some events: answer and cause Then, or be refused.
type Case[S, A any] struct {
	Given   Events
	When    eventstore.Decision[S, A]
	Answer  A
	Then    Events
	Refused string // the code
}

// Run checks each case. The state goes through JSON first, as it does in a snapshot.
func Run[S, A any](t *testing.T, entity eventstore.Entity[S], cases map[string]Case[S, A]) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var applied, state S
			for _, event := range c.Given {
				applied = entity.Apply(applied, event)
			}
			snapshot, err := json.Marshal(applied)
			if err = errors.Join(err, json.Unmarshal(snapshot, &state)); err != nil {
				t.Fatal(err)
			}

			answer, events, err := c.When(state)
			if rejection, ok := errors.AsType[*eventstore.Rejection](err); ok && rejection.Code == c.Refused {
				return
			}
			if err != nil || c.Refused != "" {
				t.Fatalf("got the error %v; want %q", err, c.Refused)
			}
			if !reflect.DeepEqual(answer, c.Answer) || !reflect.DeepEqual(events, c.Then) {
				t.Errorf("got %+v and %#v\nwant %+v and %#v", answer, events, c.Answer, c.Then)
			}
		})
	}
}
