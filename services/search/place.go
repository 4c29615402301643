package search

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"

	"github.com/chirper/chirper/eventstore"
)

// A place is how far an index has read its log.
type place struct {
	eventstore.Cursor
	history
}

// A history is what an index knows of restores. It has a table of its own, so that a process which
// knows only the offsets can share the file.
type history struct {
	IDs        map[int]string      `json:"ids"`        // the cursor's
	Generation int                 `json:"generation"` // how often the index has started again
	Restarted  *eventstore.Failure `json:"restarted,omitempty"`
	Goal       eventstore.Offsets  `json:"goal,omitempty"` // where the log ended at that time
}

func (x *index) readPlace(ctx context.Context, tx *sql.Tx) (at place, err error) {
	var offsets, history string
	at.Offsets, at.Last = eventstore.Offsets{}, map[int]string{}
	err = tx.QueryRowContext(ctx, `
		SELECT epoch, offsets, ifnull(history, '{}') FROM offsets LEFT JOIN histories USING (name) WHERE name = ?`,
		x.table).Scan(&at.Epoch, &offsets, &history)
	if errors.Is(err, sql.ErrNoRows) {
		return at, nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(history), &at.history)
	}
	if err == nil {
		maps.Copy(at.Last, at.IDs)
		at.Offsets, err = eventstore.ParseOffsets(offsets)
	}
	return at, err
}

func (x *index) writePlace(ctx context.Context, tx *sql.Tx, at place) error {
	at.IDs = at.Last
	history, err := json.Marshal(at.history)
	if err == nil {
		_, err = tx.ExecContext(ctx, `REPLACE INTO offsets VALUES (?1, ?2, ?3); REPLACE INTO histories VALUES (?1, ?4)`,
			x.table, at.Epoch, at.Offsets.String(), string(history))
	}
	return err
}

func (x *index) stored(ctx context.Context) (at place, err error) {
	err = x.file.read(ctx, func(tx *sql.Tx) error {
		at, err = x.readPlace(ctx, tx)
		return err
	})
	return at, err
}
