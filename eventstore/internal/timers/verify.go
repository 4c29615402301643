package timers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/internal/retry"
)

// stalledAfter is how long an owner gets to add a timer, if it makes no progress meanwhile.
const stalledAfter = 20 * time.Second

// Verify reads the partition a page at a time, and checks that the index has each timer that is yet to
// fall due. It returns the number of entries that it found, or an error about the first that it didn't.
func (q *Queue) Verify(ctx context.Context) (entries int, _ error) {
	err := q.Refresh(ctx)
	for slot, head := int64(0), q.Head().Slot; slot < head && err == nil; {
		var records []journal.Record
		if records, slot, err = q.records(ctx, slot); err == nil {
			var found int
			found, err = q.await(ctx, q.timersOf(ctx, records), head)
			entries += found
		}
	}
	return entries, err
}

// await waits until the index has some timers, for as long as an owner is on its way to the head.
func (q *Queue) await(ctx context.Context, timers []Timer, head int64) (entries int, _ error) {
	for slot, moved := int64(0), time.Now(); ctx.Err() == nil; retry.Pause(ctx, commitPause) {
		missing, found, err := q.missing(ctx, timers)
		if entries, timers = entries+found, q.stillWaiting(ctx, missing); err != nil || len(timers) == 0 {
			return entries, err
		}
		if at, err := q.load(ctx); err != nil {
			return entries, err
		} else if min(at.Slot, head) != slot {
			slot, moved = min(at.Slot, head), time.Now()
		} else if t := timers[0]; time.Since(moved) > stalledAfter {
			return entries, fmt.Errorf("table %s lacks the timer %q of %q, due at %s", Table.Name, t.Name, t.Key, t.Due.UTC().Format(time.RFC3339))
		}
	}
	return entries, ctx.Err()
}

// stillWaiting leaves out the timers that later events have moved. The owner may never have seen those.
func (q *Queue) stillWaiting(ctx context.Context, timers []Timer) []Timer {
	var keys []string
	for _, t := range timers {
		keys = append(keys, t.Key)
	}
	due := map[ID]time.Time{}
	for _, t := range q.Load(ctx, keys) {
		due[t.ID] = t.Due
	}
	return slices.DeleteFunc(timers, func(t Timer) bool { return !t.Due.Equal(due[t.ID]) })
}

// missing leaves out timers that are about due by some owner's clock, whose entries may be anywhere after the cursor.
func (q *Queue) missing(ctx context.Context, timers []Timer) (missing []Timer, found int, _ error) {
	byKey := map[string]map[string]Timer{}
	for _, t := range timers {
		if e := entryOf(t); e.At > q.Now().UnixMilli()+maxSkew {
			if byKey[q.keyOf(e)] == nil {
				byKey[q.keyOf(e)] = map[string]Timer{}
			}
			byKey[q.keyOf(e)][e.sort()] = t
		}
	}
	for key, wanted := range byKey {
		rows, err := q.Store.Get(ctx, Table, []string{key}, slices.Collect(maps.Keys(wanted)))
		if err != nil {
			return nil, 0, err
		}
		for _, row := range rows {
			delete(wanted, row.Sort)
		}
		missing, found = slices.AppendSeq(missing, maps.Values(wanted)), found+len(rows)
	}
	return missing, found, nil
}
