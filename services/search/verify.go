package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
)

const (
	// stalledAfter is how long Verify waits for an index that makes no progress.
	stalledAfter = 20 * time.Second

	maxProblems = 10
)

// Verify waits until the index has caught up, and compares it with a fold of the log in memory. The
// rows and their offsets are of one moment, so the two must be equal even while events keep coming.
func (x *index) Verify(ctx context.Context) eventstore.Verdict {
	rows, problems, err := x.compare(ctx)
	if err != nil {
		problems = []string{err.Error()}
	}
	slices.Sort(problems)
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("and %d more", more))
	}
	return eventstore.Verdict{Name: x.table, OK: len(problems) == 0, Rows: rows, Problems: problems}
}

func (x *index) compare(ctx context.Context) (rows int, problems []string, err error) {
	if err := x.catchUp(ctx); err != nil {
		return 0, nil, err
	}
	at, stored, problems, err := x.contents(ctx)
	if err != nil {
		return 0, nil, err
	}
	folded, err := x.fold(ctx, at.Cursor)
	for key, want := range folded {
		if got, there := stored[key]; !there {
			problems = append(problems, fmt.Sprintf("%q is missing", key))
		} else if got != want {
			problems = append(problems, fmt.Sprintf("%q is %.400s and should be %.400s", key, fmt.Sprint(got), fmt.Sprint(want)))
		}
	}
	for key := range stored {
		if _, wanted := folded[key]; !wanted {
			problems = append(problems, fmt.Sprintf("%q should not be there", key))
		}
	}
	return len(stored), problems, err
}

func (x *index) catchUp(ctx context.Context) error {
	heads, err := x.Heads(ctx)
	if err != nil {
		return err
	}
	for {
		moved := x.moved.Next()
		if at, err := x.stored(ctx); err != nil || reaches(at, heads) {
			return err
		}
		select {
		case <-moved:
		case <-time.After(stalledAfter):
			status := x.Status(ctx)
			return fmt.Errorf("it is %d events behind and not catching up. %s", status.Lag, status.Error)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// contents also has SQLite check that what FTS5 searches agrees with the terms that it was given.
func (x *index) contents(ctx context.Context) (at place, stored map[string]document, problems []string, err error) {
	stored = map[string]document{}
	scanDocument := func(rows *sql.Rows) error {
		var key string
		var d document
		err := rows.Scan(&key, &d.id, &d.body, &d.tags, &d.terms)
		stored[key] = d
		return err
	}
	scanProblem := func(rows *sql.Rows) error {
		var problem string
		err := rows.Scan(&problem)
		if problem != "ok" {
			problems = append(problems, problem)
		}
		return err
	}
	err = x.file.read(ctx, func(tx *sql.Tx) error {
		at, err = x.readPlace(ctx, tx)
		return errors.Join(err,
			each(ctx, tx, scanDocument, forTable(x.table, `SELECT key, id, body, tags, ifnull(terms, '') FROM {table} LEFT JOIN {table}_terms t ON t.rowid = id`)),
			each(ctx, tx, scanProblem, forTable(x.table, `SELECT 'the terms ' || rowid || ' belong to nothing' FROM {table}_terms WHERE rowid NOT IN (SELECT id FROM {table})`)),
			each(ctx, tx, scanProblem, forTable(x.table, `PRAGMA integrity_check({table}_terms)`)))
	})
	return at, stored, problems, err
}

// fold returns the documents that the log gives up to a cursor.
func (x *index) fold(ctx context.Context, upTo eventstore.Cursor) (map[string]document, error) {
	documents, taken := map[string]document{}, map[int64]bool{}
	at, done := eventstore.Cursor{Epoch: upTo.Epoch}, errors.New("done")
	if at.Covers(upTo) {
		return documents, nil
	}
	err := x.source.Follow(ctx, at, func(events []eventstore.Event) error {
		for _, e := range events {
			if e.Offset > upTo.Offsets[e.Partition] {
				continue
			}
			c, err := x.change(e)
			if err != nil {
				return err
			}
			if old, there := documents[c.key]; there {
				delete(documents, c.key)
				delete(taken, old.id)
			}
			if c.document != nil {
				for taken[c.id] {
					c.id += idStep
				}
				documents[c.key], taken[c.id] = *c.document, true
			}
		}
		if at.Advance(events); at.Covers(upTo) {
			return done
		}
		return nil
	})
	if errors.Is(err, done) {
		return documents, nil
	}
	return nil, err
}
