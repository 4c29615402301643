// Package faults has the faults that "chirper set" turns on and off. Each wraps a store, a stream or a
// router, so no service knows of them.
package faults

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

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

// Routes returns routes that can be slowed. The stream has a fault of its own.
func (f *Faults) Routes(routes http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/api/streams/") {
			f.hold(r.Context(), f.Service, settings.Slow, time.Now())
		}
		routes.ServeHTTP(w, r)
	})
}

// Source returns a log whose events can come late or twice. Equal sources give equal results, and so
// does one that this method has returned.
func (f *Faults) Source(source eventstore.Source) eventstore.Source {
	if _, wrapped := source.(faultySource); wrapped {
		return source
	}
	return faultySource{source, f}
}

type faultySource struct {
	eventstore.Source
	*Faults
}

func (s faultySource) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return s.Source.Follow(ctx, from, func(events []eventstore.Event) error {
		for len(events) > 0 {
			due := s.awaitDue(ctx, events)
			err := ctx.Err()
			if err == nil {
				err = receive(due)
			}
			if err == nil && s.Settings.Of(s.Service, settings.DeliverTwice) == "on" {
				err = receive(due)
			}
			if err != nil {
				return err
			}
			events = events[len(due):]
		}
		return nil
	})
}

// awaitDue returns the first events, once they are old enough. Counting from each one's commit makes a
// steady lag, where a pause for each batch would add up.
func (s faultySource) awaitDue(ctx context.Context, events []eventstore.Event) []eventstore.Event {
	s.hold(ctx, s.Name(), settings.DelayStream, events[0].Time)
	delay := settings.Duration(s.Settings.Of(s.Name(), settings.DelayStream))
	early := slices.IndexFunc(events, func(e eventstore.Event) bool { return delay > 0 && time.Since(e.Time) < delay })
	if early < 0 {
		return events
	}
	return events[:max(1, early)]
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
