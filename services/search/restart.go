package search

import (
	"context"
	"database/sql"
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
	err = x.file.write(ctx, func(tx *sql.Tx) error {
		if at, err := x.readPlace(ctx, tx); err != nil || at.Generation != generation {
			return err
		}
		slog.Error("the log is not the one that was indexed: building the index again", "index", x.table, "error", cause)
		if _, err := tx.ExecContext(ctx, forTable(x.table, `DROP TABLE {table}; DROP TABLE {table}_terms;`+schema)); err != nil {
			return err
		}
		why := &eventstore.Failure{Generation: generation, Error: cause.Error(), Time: time.Now().UTC()}
		return x.writePlace(ctx, tx, place{history: history{Generation: generation + 1, Restarted: why, Goal: heads.Offsets}})
	})
	if err == nil {
		x.due.Store(&heads)
	}
	return err
}
