// Package timers finds the timers that are due among a partition's entities, without holding or scanning
// those that wait.
//
// The partition's owner follows its commits, asks each changed entity what it has due, and adds that to an
// index that is ordered by time. A cursor moves along the index as time passes, and each entry that it
// reaches is fired. No entry is ever deleted: one that was fired or cancelled ends up behind the cursor,
// where nothing reads it. So there are no tombstones.
//
// One rule makes it safe: every timer that the followed commits left waiting has an entry after the cursor.
// Each owner keeps to that with its own writes, and another's entries can do no harm. So owners need not
// agree, and whoever comes next can go on from the checkpoint of any of them.
package timers

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore/internal/journal"
)

// An ID names one timer of one entity.
type ID struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

// A Timer is something that an entity has due.
type Timer struct {
	ID
	Due time.Time
}

// A Queue is the timers of one partition.
type Queue struct {
	*journal.Partition
	Entities

	// Version changes with the rules by which timers follow from events. Each has a checkpoint of its own.
	Version string

	Now func() time.Time
}

// Entities are what has the timers. For one that can't be read just now, Load and Fold return each of its
// timers with no time, so that Fire is asked.
type Entities interface {
	// Load returns the timers that some entities have now.
	Load(ctx context.Context, keys []string) []Timer

	// Fold returns the timers that an entity has after its first record.
	Fold(first journal.Record) []Timer

	// Fire fires a timer if it is due. If it is due later, Fire returns when. After an error it is called again.
	Fire(context.Context, ID) (later time.Time, err error)
}

// records returns those of the next commits after a slot, and the slot that they end at. It takes few
// enough that the timers which fall due meanwhile are not kept waiting. A commit has from one to
// hundreds, so the pages start small.
func (q *Queue) records(ctx context.Context, after int64) (records []journal.Record, upTo int64, _ error) {
	const enough = 1000
	upTo = after
	for limit, head := 2, q.Head().Slot; upTo < head && len(records) < enough; limit = min(2*limit, journal.PageOfCommits) {
		page, err := q.Read(ctx, upTo+1, limit)
		if err != nil {
			return nil, after, err
		}
		for _, commit := range page {
			records, upTo = append(records, commit.Records...), commit.Slot
		}
	}
	return records, upTo, nil
}

// timersOf returns the timers of the entities that some records changed. A new entity costs no query.
func (q *Queue) timersOf(ctx context.Context, records []journal.Record) (timers []Timer) {
	last := map[string]journal.Record{}
	for _, rec := range records {
		if len(rec.Events) > 0 {
			last[rec.Key] = rec
		}
	}
	var older []string
	for key, rec := range last {
		if rec.Seq == 1 {
			timers = append(timers, q.Fold(rec)...)
		} else {
			older = append(older, key)
		}
	}
	return append(timers, q.Load(ctx, older)...)
}
