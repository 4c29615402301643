package search

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"github.com/chirper/chirper/eventstore/sqlite/scrub"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// Ordinary events take an erased text out of the index: a chirp is deleted, a name becomes empty. But its bytes
// stay in the file until that is scrubbed. A row in the table scrubs asks for that, and outlasts a crash.

const scrubCheck = 500 * time.Millisecond

// erase is this instance's part in deleting an account. It holds only copies.
func (s *service) erase(ctx context.Context, request friendapi.ErasureRequested) error {
	if request.Step != friendapi.Copies {
		return nil
	}
	if err := errors.Join(s.chirps.catchUp(ctx), s.people.catchUp(ctx)); err != nil {
		return err
	}
	var asked int64
	err := s.file.write(ctx, func(tx *sql.Tx) (err error) {
		asked, err = askForScrub(ctx, tx)
		return err
	})
	for err == nil && kit.Sleep(ctx, scrubCheck/5) {
		var first int64
		if first, _, err = s.file.scrubsAsked(ctx); err == nil && (first == 0 || first > asked) {
			return nil
		}
	}
	return errors.Join(err, ctx.Err())
}

func askForScrub(ctx context.Context, tx *sql.Tx) (id int64, err error) {
	err = tx.QueryRowContext(ctx, `INSERT INTO scrubs DEFAULT VALUES RETURNING id`).Scan(&id)
	return id, err
}

// scrubsAsked returns zeros if none is waiting.
func (f *file) scrubsAsked(ctx context.Context) (first, last int64, err error) {
	err = f.read(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `SELECT ifnull(min(id), 0), ifnull(max(id), 0) FROM scrubs`).Scan(&first, &last)
	})
	return first, last, err
}

// scrubWhenAsked rests after each scrub, since that goes through the whole file. Requests pile up meanwhile, and share the next.
func (f *file) scrubWhenAsked(ctx context.Context) {
	for rest := scrubCheck; kit.Sleep(ctx, rest); {
		start := time.Now()
		_, last, err := f.scrubsAsked(ctx)
		if last > 0 {
			err = f.scrub(ctx, last)
		}
		if err != nil && ctx.Err() == nil {
			slog.Warn("can't yet remove erased text from the index's file", "error", err)
		}
		rest = max(scrubCheck, 4*time.Since(start))
	}
}

func (f *file) scrub(ctx context.Context, upTo int64) error {
	f.mu.RLock()
	defer f.mu.RUnlock()
	// FTS5 deletes a word by adding a note that names it. Both go when its segments are merged.
	const merge = `INSERT INTO {table}_terms ({table}_terms) VALUES ('optimize');`
	_, err := f.writing.ExecContext(ctx, forTable(chirpsTable, merge)+forTable(peopleTable, merge))
	if err == nil {
		err = scrub.Run(ctx, f.writing, f.reading)
	}
	if err == nil {
		_, err = f.writing.ExecContext(ctx, `DELETE FROM scrubs WHERE id <= ?`, upTo)
	}
	return err
}

// vacuumIfEmpty is for a file that an earlier version wrote. That left deleted text in free pages, where a scrub doesn't look.
func (f *file) vacuumIfEmpty(ctx context.Context) error {
	var emptied bool
	err := f.writing.QueryRowContext(ctx, `SELECT freelist_count > 0 AND NOT EXISTS (SELECT 1 FROM offsets) FROM pragma_freelist_count`).Scan(&emptied)
	if emptied {
		_, err = f.writing.ExecContext(ctx, `VACUUM`)
	}
	return err
}
