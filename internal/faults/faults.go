// Package faults has the faults that "chirper set" turns on and off. Each wraps a store, a stream or a
// router, so no service knows of them.
package faults

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/settings"
)

// Faults are those of one service.
type Faults struct {
	Service  string
	Settings *settings.Settings

	armed atomic.Bool
}

// Routes returns routes that can be slowed.
func (f *Faults) Routes(routes chi.Router) chi.Router { return slowRoutes{routes, f} }

type slowRoutes struct {
	chi.Router
	faults *Faults
}

func (s slowRoutes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.faults.hold(r.Context(), s.faults.Service, settings.Slow, time.Now())
	s.Router.ServeHTTP(w, r)
}

// Source returns a log whose events can come late or twice.
func (f *Faults) Source(source eventstore.Source) eventstore.Source { return faultySource{source, f} }

type faultySource struct {
	eventstore.Source
	*Faults
}

func (s faultySource) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return s.Source.Follow(ctx, from, func(events []eventstore.Event) error {
		// Counting from the commit makes a steady lag, where a pause for each batch would add up.
		if s.hold(ctx, s.Name(), settings.DelayStream, events[len(events)-1].Time); ctx.Err() != nil {
			return ctx.Err()
		}
		err := receive(events)
		if err == nil && s.Settings.Of(s.Service, settings.DeliverTwice) == "on" {
			err = receive(events)
		}
		return err
	})
}

// hold waits until a setting's time has passed since a moment. Turning the setting off ends the wait.
func (f *Faults) hold(ctx context.Context, service string, kind settings.Kind, since time.Time) {
	for {
		delay := settings.Duration(f.Settings.Of(service, kind))
		left := delay - time.Since(since)
		if delay == 0 || left <= 0 || !retry.Pause(ctx, min(left, 100*time.Millisecond)) {
			return
		}
	}
}
