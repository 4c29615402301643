package eventtest

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

// The code under test: a boat has two seats, and a projection lists each guest's boats.

type Booked struct {
	Guest string `json:"guest"`
}

func (Booked) EventType() string { return "Booked" }

type seats map[string]bool

var boat = eventstore.Entity[seats]{
	Events: Events{Booked{}},
	Apply: func(s seats, event eventstore.Payload) seats {
		if s == nil {
			s = seats{}
		}
		s[event.(Booked).Guest] = true
		return s
	},
}

var config = eventstore.LogConfig{
	Name: "boats",
	Upgrades: map[string]func(json.RawMessage) (eventstore.Payload, error){
		"Reserved": func(stored json.RawMessage) (eventstore.Payload, error) {
			var old struct{ Name string }
			err := json.Unmarshal(stored, &old)
			return Booked{old.Name}, err
		},
	},
}

func book(guest string) eventstore.Decision[seats, int] {
	return func(s seats) (int, Events, error) {
		if len(s) == 2 {
			return 0, nil, eventstore.Reject("full", "the boat is full")
		}
		return len(s) + 1, Events{Booked{guest}}, nil
	}
}

func newTrips(store eventstore.Store, log eventstore.Source) (*eventstore.Consumer, *eventstore.Table[bool]) {
	c := eventstore.NewConsumer(store, "trips", log)
	trips := eventstore.NewTable[bool](c, "trips")
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e Booked) error {
		return trips.Put(b, e.Guest, b.Event.Key, true)
	})
	return c, trips
}

// fails checks that a test fails, and says so in these words.
func fails(t *testing.T, want string, test func(testing.TB)) {
	t.Helper()
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	if !strings.Contains(r.failures, want) {
		t.Errorf("the failures were %q; want %q", r.failures, want)
	}
}

type recorder struct {
	testing.TB
	failures string
}

func (r *recorder) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }
func (r *recorder) Fatal(args ...any)                 { r.Fatalf("%s", fmt.Sprint(args...)) }

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}
