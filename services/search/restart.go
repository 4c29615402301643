package search

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"github.com/chirper/chirper/eventstore"
)

// checkHistory starts the index again if it holds events that its log has lost.
func (x *index) checkHistory(ctx context.Context) error {
	at, err := x.stored(ctx)
	if err != nil {
		return err
	}
	asking, cancel := context.WithTimeout(ctx, headsTimeout)
	defer cancel()
	if err = at.Check(asking, x.source); eventstore.LostHistory(err) {
		return x.restart(ctx, at.Generation, err)
	}
	return err
}

// restart empties the index, unless someone else has given up that generation already.
func (x *index) restart(ctx context.Context, generation int, cause error) error {
	heads, err := x.heads(ctx)
	if err != nil {
		return err
	}
	mine := false
	err = x.file.write(ctx, func(tx *sql.Tx) error {
		if at, err := x.readPlace(ctx, tx); err != nil || at.Generation != generation {
			return err
		}
		mine = true
		if _, err := tx.ExecContext(ctx, forTable(x.table, `DROP TABLE {table}; DROP TABLE {table}_terms;`+schema)); err != nil {
			return err
		}
		why := &eventstore.Failure{Generation: generation, Error: cause.Error(), Time: time.Now().UTC()}
		return x.writePlace(ctx, tx, place{history: history{Generation: generation + 1, Restarted: why, Goal: heads.Offsets}})
	})
	if err != nil {
		x.fail(failure{fmt.Errorf("its log has lost events that it holds, and it can't be emptied: %w", err), generation, true})
		return err
	}
	if x.due.Store(&heads); mine {
		slog.Error("the log is not the one that was indexed: building the index again", "index", x.table, "error", cause)
	}
	return nil
}
