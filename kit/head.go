package kit

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/chirper/chirper/eventstore"
)

// AfterHead is [After] for a route that always waits for all that the logs have, whatever its client asks.
// That costs each request a question to each log.
func AfterHead(consumers ...Awaiter) func(http.Handler) http.Handler {
	after := After(consumers...)
	return func(next http.Handler) http.Handler {
		waiting := after(next)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.Header.Set("Chirper-After", "head")
			waiting.ServeHTTP(w, r)
		})
	}
}

// sharedHeads asks where a read model's log ends, one question at a time, however many requests want to
// know. Those that come while one is asked share the next.
type sharedHeads struct {
	Awaiter
	turn  chan struct{}
	asked time.Time
	heads eventstore.Cursor
}

func shareHeads(consumers []Awaiter) (shared []*sharedHeads) {
	for _, c := range consumers {
		shared = append(shared, &sharedHeads{Awaiter: c, turn: make(chan struct{}, 1)})
	}
	return shared
}

// headsOf returns the heads of each log, which must have the offsets that a client has seen. If a log can't be
// asked, it returns those of the others with [eventstore.ErrUnavailable].
func headsOf(ctx context.Context, shared []*sharedHeads, seen map[string]eventstore.Offsets) (_ map[string]eventstore.Offsets, away error) {
	logs, arrived := map[string]eventstore.Offsets{}, time.Now()
	for _, s := range shared {
		log := s.Source().Name()
		heads, err := s.since(ctx, arrived)
		if err != nil {
			away = eventstore.ErrUnavailable // The cause may be an ErrOffsetAhead of the read model's own.
			continue
		} else if !heads.Covers(eventstore.Cursor{Offsets: seen[log]}) {
			return nil, fmt.Errorf("log %s: %w", log, eventstore.ErrOffsetAhead)
		}
		logs[log] = heads.Offsets
	}
	return logs, away
}

func (s *sharedHeads) since(ctx context.Context, arrived time.Time) (eventstore.Cursor, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return eventstore.Cursor{}, ctx.Err()
	}
	if now := time.Now(); !s.asked.After(arrived) {
		heads, err := s.Heads(ctx)
		if err != nil {
			return heads, err
		}
		s.asked, s.heads = now, heads
	}
	return s.heads, nil
}
