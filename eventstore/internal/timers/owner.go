package timers

import (
	"context"
	"log/slog"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/machine"
	"github.com/chirper/chirper/internal/retry"
)

const (
	// Commits and due timers pile up for this long, so that they are handled many at a time.
	commitPause, timerPause = 200 * time.Millisecond, 20 * time.Millisecond

	// clockPause is how often an idle owner looks at the clock, which may jump. It asks the store nothing.
	clockPause = time.Second

	savePause = time.Second

	// maxSkew is how far a clock may be behind an earlier owner's before it gives up that one's entries.
	maxSkew = int64(machine.MaxSkew / time.Millisecond)

	roundTimeout = 2 * time.Minute
)

// An owner works on a queue for as long as its process has the partition.
type owner struct {
	*Queue
	progress
	firings *firings
	next    int64 // no entry after the cursor has an earlier time
	saved   checkpoint
	savedAt time.Time
}

// Run fires the queue's timers until ctx ends, through any failure of the store.
func (q *Queue) Run(ctx context.Context) {
	o := &owner{Queue: q, firings: newFirings(ctx, q.Fire)}
	defer o.firings.Wait()
	grew := make(chan struct{}, 1)
	defer q.Wake(grew)()

	if retry.Forever(ctx, func(func()) error { return o.resume(ctx) }) != nil {
		return
	}
	for ctx.Err() == nil {
		head := q.Head().Slot
		_ = retry.Forever(ctx, func(func()) error { return o.round(ctx) })
		if o.Slot >= head {
			o.sleep(ctx, grew)
		}
	}
}

func (o *owner) resume(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, storage.Timeout)
	defer cancel()
	o.saved, err = o.load(ctx)
	o.progress = o.saved.progress
	return err
}

func (o *owner) round(life context.Context) error {
	ctx, cancel := context.WithTimeout(life, roundTimeout)
	defer cancel()
	o.followClock()
	err := o.index(ctx)
	if err == nil {
		err = o.fireDue(ctx)
	}
	if err == nil && o.progress != o.saved.progress && time.Since(o.savedAt) >= savePause {
		o.saved, err = o.save(ctx, o.saved, o.progress)
		o.savedAt = time.Now()
	}
	if err != nil && life.Err() == nil {
		slog.Debug("the timers are behind", "log", o.Log, "partition", o.Number, "error", err)
	}
	return err
}

// followClock deals with a clock that is behind the last owner's, or has been set back.
func (o *owner) followClock() {
	switch now := o.Now().UnixMilli(); {
	case now < o.Clock-maxSkew: // Tries that were put off by the other clock would wait for this one to get there.
		o.progress, o.next = o.start(), 0
	case now < o.Cursor.At: // So would new timers, whose entries must come after the cursor.
		o.Cursor, o.next = entry{At: now}, 0
	}
}

// index adds the timers of the next commits.
func (o *owner) index(ctx context.Context) error {
	if o.Slot >= o.Head().Slot {
		return nil
	}
	records, upTo, err := o.records(ctx, o.Slot)
	if err != nil {
		return err
	}
	var entries []entry
	for _, timer := range o.timersOf(ctx, records) {
		entries = append(entries, entryOf(timer))
	}
	if err = o.add(ctx, o.Cursor, entries); err == nil {
		o.Slot = upTo
	}
	return err
}

// fireDue moves the cursor over a page of the entries whose time has come, and finds the one after them.
func (o *owner) fireDue(ctx context.Context) error {
	now := o.Now().UnixMilli()
	if o.next > now {
		return nil
	}
	due, err := o.scan(ctx, o.Cursor, now, pageOfEntries)
	if err != nil {
		return err
	}
	if len(due) > 0 {
		last := due[len(due)-1]
		if err := o.add(ctx, last, o.firings.run(due, o.Now)); err != nil {
			return err
		}
		o.Cursor = last
	} else if end := o.Cursor.endOfHour(); end <= now {
		o.Cursor = entry{At: end}
	}
	first, err := o.scan(ctx, o.Cursor, o.Cursor.endOfHour(), 1)
	if err == nil {
		o.next = append(first, entry{At: o.Cursor.endOfHour()})[0].At
	}
	return err
}

// add stores entries. Those that are overdue go just after the cursor.
func (o *owner) add(ctx context.Context, cursor entry, entries []entry) error {
	if len(entries) == 0 {
		return nil
	}
	rows := make([]storage.Row, len(entries))
	for i, e := range entries {
		e.At = max(e.At, cursor.At+1)
		rows[i], o.next = o.rowOf(e), min(o.next, e.At)
	}
	o.Clock = max(o.Clock, o.Now().UnixMilli())
	return o.Store.Put(ctx, Table, rows)
}

// sleep waits for the next entry's time, or for a commit.
func (o *owner) sleep(ctx context.Context, grew <-chan struct{}) {
	untilNext := func() time.Duration { return time.UnixMilli(o.next).Sub(o.Now()) }
	if untilNext() <= 0 {
		return
	}
	select {
	case <-grew:
		retry.Pause(ctx, min(untilNext(), commitPause))
	case <-time.After(min(max(untilNext(), timerPause), clockPause)):
	case <-ctx.Done():
	}
}
