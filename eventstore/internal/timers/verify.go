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

const stalledAfter = 20 * time.Second

// Verify reads the partition a page at a time, and checks that the index has each timer that is yet to
// fall due. It returns the number of entries that it found, or an error about the first that it didn't.
func (q *Queue) Verify(ctx context.Context) (entries int, _ error) {
	head, err := q.awaitOwner(ctx)
	for slot := int64(0); slot < head && err == nil; {
		var records []journal.Record
		if records, slot, err = q.records(ctx, slot); err == nil {
			var found int
			found, err = q.check(ctx, records)
			entries += found
		}
	}
	return entries, err
}

func (q *Queue) check(ctx context.Context, records []journal.Record) (found int, err error) {
	missing, found, err := q.missing(ctx, q.timersOf(ctx, records))
	if missing = q.stillWaiting(ctx, missing); err != nil || len(missing) == 0 {
		return found, err
	}
	if _, err := q.awaitOwner(ctx); err != nil { // They may be newer than the index.
		return found, err
	}
	if missing, _, err = q.missing(ctx, q.stillWaiting(ctx, missing)); len(missing) > 0 {
		t := missing[0]
		err = fmt.Errorf("table %s lacks the timer %q of %q, due at %s", Table.Name, t.Name, t.Key, t.Due.UTC().Format(time.RFC3339))
	}
	return found, err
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

// awaitOwner waits until the index has every commit so far, and returns the slot of the last.
func (q *Queue) awaitOwner(ctx context.Context) (head int64, _ error) {
	if err := q.Refresh(ctx); err != nil {
		return 0, err
	}
	head, last := q.Head().Slot, int64(0)
	for moved := time.Now(); ; {
		switch at, err := q.load(ctx); {
		case err != nil || at.Slot >= head:
			return head, err
		case at.Slot != last:
			last, moved = at.Slot, time.Now()
		case time.Since(moved) > stalledAfter:
			return 0, fmt.Errorf("partition %d is %d commits behind and not catching up", q.Number, head-at.Slot)
		}
		if !retry.Pause(ctx, commitPause) {
			return 0, ctx.Err()
		}
	}
}
