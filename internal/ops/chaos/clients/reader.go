package clients

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
)

// A Reader is an outside consumer. It stores its cursor only now and then, and after any break it
// resumes from that, as a program does that has crashed. When told that the log has forked, it starts over.
type Reader struct {
	Record history.Reader // complete once Run has returned

	// CrashOdds makes it hang up by itself, at one event in so many. Zero is never.
	CrashOdds int

	ended atomic.Bool
	got   sync.Map // of event ids
}

// A cursor has the offset of the last event in each partition, and its id.
type cursor struct {
	offsets map[int]int64
	ids     map[int]string
}

func (c cursor) clone() cursor { return cursor{maps.Clone(c.offsets), maps.Clone(c.ids)} }

func (c cursor) query(epoch string) url.Values {
	var last []string
	for partition, id := range c.ids {
		last = append(last, fmt.Sprintf("%d:%s", partition, id))
	}
	return url.Values{"after": {eventstore.Offsets(c.offsets).String()}, "last": {strings.Join(last, ",")}, "epoch": {epoch}}
}

// Run reads from some offsets on, until ctx ends or the server refuses for another reason than a fork.
func (r *Reader) Run(ctx context.Context, api *API, token string, after map[int]int64, rng *rand.Rand) {
	defer r.ended.Store(true)
	beginning := cursor{after, map[int]string{}}
	for stored, epoch := beginning, ""; ; {
		session, at := history.Session{Start: api.Now(), After: stored.offsets}, stored.clone()
		err := api.stream(ctx, r.Record.Log, token, stored.query(epoch), func(f frame) error {
			if f.Kind == "hello" {
				epoch = f.Epoch
			}
			if f.Kind != "event" {
				return nil
			}
			session.Seen, at.offsets[f.Partition], at.ids[f.Partition] = append(session.Seen, f.Seen()), f.Offset, f.ID
			r.got.Store(f.ID, nil)
			if rng.IntN(10) == 0 {
				stored = at.clone()
			}
			if r.CrashOdds > 0 && rng.IntN(r.CrashOdds) == 0 {
				return errEnough
			}
			return nil
		})
		if p, refused := errors.AsType[*problem.Error](err); refused {
			session.Refusal, session.Forked = p.Detail, p.Code == problem.HistoryDiverged || p.Code == problem.OffsetAhead
		}
		if session.End = api.Now(); session.Seen != nil || session.Refusal != "" {
			r.Record.Sessions = append(r.Record.Sessions, session)
		}
		if session.Forked {
			stored = beginning
		}
		if session.Refusal != "" && !session.Forked || !retry.Pause(ctx, 100*time.Millisecond) {
			return
		}
	}
}

// Finished reports whether the reader has got the last event of each partition, or never will.
func (r *Reader) Finished(log history.Log) bool {
	return r.ended.Load() || !slices.ContainsFunc(log.Events, func(e history.Event) bool {
		_, got := r.got.Load(e.ID)
		return !got && e.Offset == log.Heads[e.Partition]
	})
}
