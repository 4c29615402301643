package eventstore

import (
	"context"
	"errors"
	"time"
)

// ErrNotYet is what [Timer.Prepare] returns, or wraps, to be asked again later.
var ErrNotYet = errors.New("not yet")

// A Timer makes something happen to an entity at a time that follows from its state. So nothing is ever
// scheduled or cancelled: an event changes the state, and the timer with it. List it in [Entity.Timers].
//
// It fires once for each time that Due gives, however many processes run it and whichever of them die. It
// is never early by the clock of the process that fires it, and after an outage it fires late.
type Timer[S any] struct {
	// Name tells an entity's timers apart. It must not change.
	Name string

	// Due returns when the timer fires, or the zero time if it doesn't. Like Apply, it must use no clock
	// and no I/O. A time in the past means at once.
	Due func(S) time.Time

	// Fire decides what happens. It runs as a command, and only if Due still gives the same time. So a
	// command that races it comes wholly before or wholly after.
	Fire Effect[S]

	// Prepare is optional. It comes before Fire and may do I/O, for up to a minute, while other timers go on.
	// After an error, such as [ErrNotYet], it is called again later. An effect that it returns takes Fire's place.
	//
	// It may run more than once, in two processes at once, and for a timer that is then cancelled. So let
	// it destroy only what an earlier event has given up.
	Prepare func(context.Context, Firing) (instead Effect[S], err error)

	// Version is optional. Change it when Due may give an earlier time than before for the same state, as
	// when it depends on a setting. All entities are then looked at again, in the background.
	Version string
}

// An Effect returns the events that follow when a timer fires. Like a [Decision], it leaves the state as
// it is, and may run more than once.
type Effect[S any] func(S, Firing) []Payload

// A Firing is one timer's turn.
type Firing struct {
	Key string    // of the entity
	Due time.Time // as [Timer.Due] gave it
	Now time.Time // in UTC, and never before Due
}
