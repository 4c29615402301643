package clients

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
)

// A Reader is an outside consumer. It stores its offsets only now and then, and after any break it
// resumes from those, as a program does that has crashed.
type Reader struct {
	Record history.Reader // complete once Run has returned

	// CrashOdds makes it hang up by itself, at one event in so many. Zero is never.
	CrashOdds int

	ended   atomic.Bool
	mu      sync.Mutex
	reached map[int]int64
}

// Run reads from some offsets on, until ctx ends or the server refuses.
func (r *Reader) Run(ctx context.Context, api *API, token string, stored map[int]int64, rng *rand.Rand) {
	defer r.ended.Store(true)
	r.mu.Lock()
	r.reached = maps.Clone(stored)
	r.mu.Unlock()
	for epoch := ""; ; {
		session, at := history.Session{Start: api.Now(), After: stored}, maps.Clone(stored)
		query := url.Values{"after": {eventstore.Offsets(stored).String()}, "epoch": {epoch}}
		err := api.stream(ctx, r.Record.Log, token, query, func(f frame) error {
			if f.Kind == "hello" {
				epoch = f.Epoch
			}
			if f.Kind != "event" {
				return nil
			}
			session.Seen, at[f.Partition] = append(session.Seen, f.Seen()), f.Offset
			r.reach(f.Event)
			if rng.IntN(10) == 0 {
				stored = maps.Clone(at)
			}
			if r.CrashOdds > 0 && rng.IntN(r.CrashOdds) == 0 {
				return errEnough
			}
			return nil
		})
		if p, refused := errors.AsType[*problem.Error](err); refused {
			session.Refusal = p.Detail
		}
		if session.Seen != nil || session.Refusal != "" {
			r.Record.Sessions = append(r.Record.Sessions, session)
		}
		if session.Refusal != "" || !retry.Pause(ctx, 100*time.Millisecond) {
			return
		}
	}
}

func (r *Reader) reach(e history.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reached[e.Partition] = max(r.reached[e.Partition], e.Offset)
}

// Finished reports whether the reader has come as far as the heads, or never will.
func (r *Reader) Finished(heads map[int]int64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for partition, head := range heads {
		if r.reached[partition] < head {
			return r.ended.Load()
		}
	}
	return true
}
