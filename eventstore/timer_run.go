package eventstore

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/panics"
	"github.com/chirper/chirper/eventstore/internal/timers"
	"github.com/chirper/chirper/internal/retry"
)

// This file joins [Timer] to package timers, which knows when to look at an entity but not what it is.

// parallelLoads is enough for entities to share queries, and leaves most of the reader's queue to requests.
const parallelLoads = 128

var errTimerMoved = errors.New("the timer is no longer due at that time")

// RunTimers fires the timers of the log's [Entities] until ctx ends, in the partitions that owns accepts,
// or in all if that is nil. The kit calls it. Two processes that own one partition only repeat work.
func (l *Log) RunTimers(ctx context.Context, owns func(partition int) bool) {
	queues := l.timerQueues()
	if len(queues) == 0 || retry.Forever(ctx, func(func()) error { return l.store.CreateTable(ctx, timers.Table.Name) }) != nil {
		return
	}
	var running sync.WaitGroup
	for _, q := range queues {
		if owns == nil || owns(q.Number) {
			running.Go(func() { q.Run(ctx) })
		}
	}
	running.Wait()
}

// VerifyTimers checks that every timer that waits is in the index. Some process must be running them. It
// reports false if the log's entities have no timers.
func (l *Log) VerifyTimers(ctx context.Context) (_ Verdict, hasTimers bool) {
	queues, verdict := l.timerQueues(), Verdict{Name: timers.Table.Name}
	for _, q := range queues {
		rows, err := q.Verify(ctx)
		if verdict.Rows += rows; err != nil {
			verdict.Problems = append(verdict.Problems, err.Error())
		}
	}
	verdict.OK = len(verdict.Problems) == 0
	return verdict, len(queues) > 0
}

func (l *Log) timerQueues() []*timers.Queue {
	if info := l.entities.Load(); info != nil {
		return info.timers
	}
	return nil
}

// A timekeeper reads and fires the timers of a log's entities.
type timekeeper[S any] struct {
	*Entities[S]
	byName   map[string]Timer[S]
	now      func() time.Time
	warnings rate.Sometimes
}

func (es *Entities[S]) timerQueues(now func() time.Time) (queues []*timers.Queue) {
	if len(es.entity.Timers) == 0 {
		return nil
	}
	k := &timekeeper[S]{Entities: es, byName: map[string]Timer[S]{}, now: now, warnings: rate.Sometimes{Interval: 10 * time.Second}}
	var versions []string
	for _, t := range es.entity.Timers {
		if _, taken := k.byName[t.Name]; taken || t.Name == "" || t.Due == nil || t.Fire == nil {
			panic(fmt.Sprintf("eventstore: the timer %q of log %s needs Due, Fire and a name of its own", t.Name, es.log.Name()))
		}
		k.byName[t.Name], versions = t, append(versions, t.Name+"@"+t.Version)
	}
	version := fmt.Sprintf("%d %q", es.entity.Version, slices.Sorted(slices.Values(versions)))
	for _, p := range es.log.partitions {
		queues = append(queues, &timers.Queue{Partition: p, Entities: k, Version: version, Now: now})
	}
	return queues
}

// Load implements [timers.Entities].
func (k *timekeeper[S]) Load(ctx context.Context, keys []string) []timers.Timer {
	var loads errgroup.Group
	loads.SetLimit(parallelLoads)
	found := make([][]timers.Timer, len(keys))
	for i, key := range keys {
		loads.Go(func() (err error) {
			if found[i], err = Read(ctx, k.Entities, key, func(state S) []timers.Timer { return k.timersOf(key, state) }); err != nil {
				found[i] = k.everyTimer(key)
			}
			return nil
		})
	}
	_ = loads.Wait()
	return slices.Concat(found...)
}

// Fold implements [timers.Entities].
func (k *timekeeper[S]) Fold(first journal.Record) (found []timers.Timer) {
	err := panics.Catch(func() error {
		state, err := k.apply(*new(S), first.Events)
		found = k.timersOf(first.Key, state)
		return err
	})
	if err != nil {
		return k.everyTimer(first.Key)
	}
	return found
}

func (k *timekeeper[S]) timersOf(key string, state S) (found []timers.Timer) {
	for _, t := range k.entity.Timers {
		if due := t.Due(state); !due.IsZero() {
			found = append(found, timers.Timer{ID: timers.ID{Name: t.Name, Key: key}, Due: due})
		}
	}
	return found
}

func (k *timekeeper[S]) everyTimer(key string) []timers.Timer {
	return convert(k.entity.Timers, func(t Timer[S]) timers.Timer { return timers.Timer{ID: timers.ID{Name: t.Name, Key: key}} })
}

// Fire implements [timers.Entities].
func (k *timekeeper[S]) Fire(ctx context.Context, id timers.ID) (later time.Time, err error) {
	t, known := k.byName[id.Name]
	if !known {
		return later, nil // It is another version's, which has a cursor of its own.
	}
	due, err := Read(ctx, k.Entities, id.Key, t.Due)
	if err == nil && (due.IsZero() || k.now().Before(due)) {
		return due, nil
	} else if err == nil {
		err = panics.Catch(func() error { return k.execute(ctx, t, Firing{Key: id.Key, Due: due, Now: k.now().UTC()}) })
	}
	passing := []error{ErrNotYet, ErrUnavailable, ErrOutcomeUnknown, ErrBusy, context.Canceled}
	if err != nil && !slices.ContainsFunc(passing, func(kind error) bool { return errors.Is(err, kind) }) {
		k.warnings.Do(func() {
			slog.Error("a timer fails, and will be tried again", "log", k.log.Name(), "timer", id.Name, "entity", id.Key, "error", err)
		})
	}
	return later, err
}

// execute sends the timer's command. Its id comes from the time, so it is decided once, even if the state stays due.
func (k *timekeeper[S]) execute(ctx context.Context, t Timer[S], f Firing) error {
	effect := t.Fire
	if t.Prepare != nil {
		if instead, err := t.Prepare(ctx, f); err != nil {
			return err
		} else if instead != nil {
			effect = instead
		}
	}
	cmd := Command{Key: f.Key, ID: fmt.Sprintf("timer %s at %s", t.Name, f.Due.UTC().Format(time.RFC3339Nano))}
	_, err := Execute(ctx, k.Entities, cmd, func(state S) (fired bool, _ []Payload, _ error) {
		switch now := k.now().UTC(); {
		case !t.Due(state).Equal(f.Due):
			return false, nil, errTimerMoved
		case now.Before(f.Due):
			return false, nil, ErrNotYet // The clock was set back.
		default:
			return true, effect(state, Firing{f.Key, f.Due, now}), nil
		}
	})
	if _, decided := errors.AsType[*Rejection](err); decided || errors.Is(err, errTimerMoved) {
		return nil // A rejection answers a repeat that was erased. What moved the timer is a commit, so it is indexed.
	}
	return err
}
