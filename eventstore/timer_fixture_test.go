package eventstore_test

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// An alarm rings at the time that it was last set to. The zero time switches it off.
type alarm struct {
	At    time.Time
	Rings []alarmRang
}

type (
	alarmSet  struct{ At time.Time }
	alarmRang struct{ Due, Now time.Time }
)

func (alarmSet) EventType() string  { return "AlarmSet" }
func (alarmRang) EventType() string { return "AlarmRang" }

// alarmEntity returns the entity, after each change has been made to its timer.
func alarmEntity(changes ...func(*eventstore.Timer[alarm])) eventstore.Entity[alarm] {
	timer := eventstore.Timer[alarm]{
		Name: "ring",
		Due:  func(a alarm) time.Time { return a.At },
		Fire: func(_ alarm, f eventstore.Firing) []eventstore.Payload {
			return []eventstore.Payload{alarmRang{f.Due, f.Now}}
		},
	}
	for _, change := range changes {
		change(&timer)
	}
	return eventstore.Entity[alarm]{
		Events: []eventstore.Payload{alarmSet{}, alarmRang{}},
		Timers: []eventstore.Timer[alarm]{timer},
		Apply: func(a alarm, event eventstore.Payload) alarm {
			if rang, ok := event.(alarmRang); ok {
				return alarm{Rings: append(a.Rings, rang)}
			}
			return alarm{At: event.(alarmSet).At, Rings: a.Rings}
		},
	}
}

// An alarmProcess has a log of alarms open. It runs no timer until it is told to.
type alarmProcess struct {
	*eventstore.Log
	t      testing.TB
	alarms *eventstore.Entities[alarm]
}

func openAlarms(t testing.TB, store eventstore.Store, config eventstore.LogConfig, changes ...func(*eventstore.Timer[alarm])) alarmProcess {
	t.Helper()
	log, err := eventstore.OpenLog(t.Context(), store, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(log.Close)
	return alarmProcess{log, t, eventstore.NewEntities(log, alarmEntity(changes...))}
}

// skewed gives the process a clock that is ahead by so much.
func (p alarmProcess) skewed(by time.Duration) alarmProcess {
	eventstore.SetTimerClock(p.alarms, func() time.Time { return time.Now().Add(by) })
	return p
}

// own runs the timers of all partitions, until stop is called or the test ends.
func (p alarmProcess) own() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { p.RunTimers(ctx, nil) })
	stop = func() { cancel(); running.Wait() }
	p.t.Cleanup(stop)
	return stop
}

// set reports whether the alarm was waiting before.
func (p alarmProcess) set(key string, at time.Time) (waited bool) {
	result, err := eventstore.Execute(p.t.Context(), p.alarms, eventstore.Command{Key: key}, func(a alarm) (bool, []eventstore.Payload, error) {
		return !a.At.IsZero(), []eventstore.Payload{alarmSet{at}}, nil
	})
	if err != nil {
		p.t.Error(err)
	}
	return result.Answer
}

func alarmKey(i int) string { return fmt.Sprint("alarm", i) }

// setMany sets the alarms from 0 to n, many at a time.
func (p alarmProcess) setMany(n int, at func(i int) time.Time) {
	const writers = 800
	var all sync.WaitGroup
	for first := range min(n, writers) {
		all.Go(func() {
			for i := first; i < n; i += writers {
				p.set(alarmKey(i), at(i))
			}
		})
	}
	all.Wait()
}

func (p alarmProcess) rings(key string) []alarmRang {
	p.t.Helper()
	rings, err := eventstore.Read(p.t.Context(), p.alarms, key, func(a alarm) []alarmRang { return append([]alarmRang{}, a.Rings...) })
	if err != nil {
		p.t.Fatal(err)
	}
	return rings
}

// wantRing checks that an alarm has rung once, for a time, and at most so much later. It is for simulated time.
func (p alarmProcess) wantRing(key string, due time.Time, late time.Duration) {
	p.t.Helper()
	if rings := p.rings(key); len(rings) != 1 || !rings[0].Due.Equal(due) || rings[0].Now.Before(due) || rings[0].Now.Sub(due) > late {
		p.t.Errorf("%s rang %v; want once for %v, within %v", key, rings, due, late)
	}
}

func (p alarmProcess) wantSilence(key string) {
	p.t.Helper()
	if rings := p.rings(key); len(rings) > 0 {
		p.t.Errorf("%s rang %v", key, rings)
	}
}

func (p alarmProcess) events() (n int) {
	p.t.Helper()
	heads, err := p.Heads(p.t.Context())
	if err != nil {
		p.t.Fatal(err)
	}
	for _, offset := range heads.Offsets {
		n += int(offset)
	}
	return n
}

func (p alarmProcess) awaitEvents(n int) {
	p.t.Helper()
	testenv.Eventually(p.t, fmt.Sprint(n, " events"), func() bool { return p.events() >= n })
}

// wantAllRung reads the whole log. Each ring must be for the time that its alarm then had, and no alarm may still wait.
func wantAllRung(t *testing.T, p alarmProcess) (rings int) {
	t.Helper()
	waiting := map[string]time.Time{}
	for _, e := range collect(t, p, eventstore.Cursor{}, p.events()) {
		var event struct{ At, Due, Now time.Time }
		check(t, json.Unmarshal(e.Data, &event))
		if e.Type == "AlarmRang" {
			if rings++; !event.Due.Equal(waiting[e.Key]) || event.Now.Before(event.Due) {
				t.Errorf("%s rang at %v for %v, and was set to %v", e.Key, event.Now, event.Due, waiting[e.Key])
			}
		}
		waiting[e.Key] = event.At
	}
	for key, at := range waiting {
		if !at.IsZero() {
			t.Errorf("%s never rang for %v", key, at)
		}
	}
	return rings
}
