package eventtest

import (
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
)

// A ferry's state is when it sails next.
type sails struct{ Next time.Time }

func (sails) EventType() string { return "Sails" }

func ferry(fire eventstore.Effect[time.Time]) eventstore.Entity[time.Time] {
	return eventstore.Entity[time.Time]{
		Events: Events{sails{}},
		Apply:  func(_ time.Time, event eventstore.Payload) time.Time { return event.(sails).Next },
		Timers: []eventstore.Timer[time.Time]{{Name: "sail", Due: func(next time.Time) time.Time { return next }, Fire: fire}},
	}
}

func hourly(_ time.Time, f eventstore.Firing) Events { return Events{sails{f.Now.Add(time.Hour)}} }

func at(hour int) time.Time { return time.Date(2030, 5, 1, hour, 0, 0, 0, time.UTC) }

func TestTimers(t *testing.T) {
	Timers(t, ferry(hourly), TimerCases{
		"no timer":                {When: at(9)},
		"not yet":                 {Given: Events{sails{at(9)}}, When: at(9).Add(-1)},
		"one leads to the next":   {Given: Events{sails{at(9)}}, When: at(10), Then: Events{sails{at(10)}, sails{at(11)}}},
		"only the last one is on": {Given: Events{sails{at(9)}, sails{at(12)}}, When: at(10)},
	})
}

func TestWrongTimersAreCaught(t *testing.T) {
	nine, calls := TimerCase{Given: Events{sails{at(9)}}, When: at(9)}, 0
	for want, fire := range map[string]eventstore.Effect[time.Time]{
		"want: no events":                    hourly,
		"must change what Due returns":       func(time.Time, eventstore.Firing) Events { return nil },
		"Sank is missing from Entity.Events": func(time.Time, eventstore.Firing) Events { return Events{sank{}} },
		`the timer "sail"`:                   func(time.Time, eventstore.Firing) Events { calls++; return Events{sails{at(9 + calls)}} },
		"is still due after":                 func(next time.Time, _ eventstore.Firing) Events { return Events{sails{next.Add(-1)}} },
	} {
		mentions(t, checkTimers(ferry(fire), nine), want)
	}
	mentions(t, checkTimers(ferry(hourly), TimerCase{}), "has no When")
}
