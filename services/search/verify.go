package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/spill"
)

// Verify waits until the index has caught up, and compares it with a fold of the log. The rows and their
// offsets are of one moment, so the two must be equal even while events keep coming.
func (x *index) Verify(ctx context.Context) eventstore.Verdict {
	defer x.verifying.Store(nil)
	c := &comparison{index: x}
	err := c.run(ctx)
	return c.problems.Verdict(x.table, c.progress.Rows, err)
}

// A comparison is one run of Verify.
type comparison struct {
	*index
	pairs    *spill.Map[pair] // by key
	taken    *spill.Map[bool] // the ids in the fold
	progress eventstore.Verification
	problems eventstore.Problems
}

// A pair is a key's document as it is stored, and as the log gives it. Either is zero if there is none.
type pair struct{ Stored, Folded summary }

type summary struct {
	ID       int64
	Checksum uint32
}

func (d document) summary() summary {
	return summary{d.id, crc32.ChecksumIEEE([]byte(d.body + "\x00" + d.terms + "\x00" + d.tags))}
}

func (c *comparison) run(ctx context.Context) error {
	if err := c.catchUp(ctx); err != nil {
		return err
	}
	at, err := c.stored(ctx)
	for _, offset := range at.Offsets {
		c.progress.Events += offset
	}
	c.pairs, c.taken = spill.New[pair](c.progress.Events), spill.New[bool](c.progress.Events)
	if err == nil {
		at, err = c.readDocuments(ctx)
	}
	if err == nil {
		err = c.fold(ctx, at.Cursor)
	}
	for key, p := range c.pairs.All(func(p pair) bool { return p.Stored != p.Folded }) {
		switch {
		case p.Stored == summary{}:
			c.problems.Addf("%q is missing", key)
		case p.Folded == summary{}:
			c.problems.Addf("%q should not be there", key)
		default:
			c.problems.Addf("%q has the id and checksum %v, and should be %v", key, p.Stored, p.Folded)
		}
	}
	return errors.Join(err, c.pairs.Close(), c.taken.Close())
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
		case <-time.After(eventstore.VerifyPatience):
			status := x.Status(ctx)
			return fmt.Errorf("it is %d events behind and not catching up. %s", status.Lag, status.Error)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// readDocuments also has SQLite check that what FTS5 searches agrees with the terms that it was given.
func (c *comparison) readDocuments(ctx context.Context) (at place, err error) {
	scanDocument := func(rows *sql.Rows) error {
		var key string
		var d document
		err := rows.Scan(&key, &d.id, &d.body, &d.tags, &d.terms)
		c.pairs.Put(key, pair{Stored: d.summary()})
		c.progress.Rows++
		c.verifying.Store(new(c.progress))
		return err
	}
	scanProblem := func(rows *sql.Rows) error {
		var problem string
		err := rows.Scan(&problem)
		if problem != "ok" {
			c.problems.Addf("%s", problem)
		}
		return err
	}
	err = c.file.read(ctx, func(tx *sql.Tx) error {
		at, err = c.readPlace(ctx, tx)
		return errors.Join(err,
			each(ctx, tx, scanDocument, forTable(c.table, `SELECT key, id, body, tags, ifnull(terms, '') FROM {table} LEFT JOIN {table}_terms t ON t.rowid = id`)),
			each(ctx, tx, scanProblem, forTable(c.table, `SELECT 'the terms ' || rowid || ' belong to nothing' FROM {table}_terms WHERE rowid NOT IN (SELECT id FROM {table})`)),
			each(ctx, tx, scanProblem, forTable(c.table, `PRAGMA integrity_check({table}_terms)`)))
	})
	return at, err
}

// fold notes the documents that the log gives up to a cursor.
func (c *comparison) fold(ctx context.Context, upTo eventstore.Cursor) error {
	return eventstore.FollowTo(ctx, c.source, eventstore.Cursor{Epoch: upTo.Epoch}, upTo.Offsets, func(events []eventstore.Event) error {
		for _, e := range events {
			if e.Offset > upTo.Offsets[e.Partition] {
				continue
			}
			changed, err := c.change(e)
			if err != nil {
				return err
			} else if changed.key != "" {
				c.note(changed, e.Erased)
			}
			c.progress.Folded = min(c.progress.Folded+1, c.progress.Events)
		}
		c.verifying.Store(new(c.progress))
		return nil
	})
}

func (c *comparison) note(changed change, erased bool) {
	name := func(id int64) string { return strconv.FormatInt(id, 10) }
	p := c.pairs.Get(changed.key)
	if p.Folded != (summary{}) {
		c.taken.Put(name(p.Folded.ID), false)
		p.Folded = summary{}
	}
	if changed.document != nil {
		for c.taken.Get(name(changed.id)) {
			changed.id += idStep
		}
		c.taken.Put(name(changed.id), true)
		if p.Folded = changed.summary(); erased {
			p.Folded.Checksum = p.Stored.Checksum // It may have been redacted after the document was read. A later event replaces it.
		}
	}
	c.pairs.Put(changed.key, p)
}
