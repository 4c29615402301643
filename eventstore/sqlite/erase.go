package sqlite

import (
	"context"
	"fmt"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/sqlite/scrub"
)

var _ eventstore.ErasingStore = (*Store)(nil)

// Replace implements [eventstore.ErasingStore].
func (s *Store) Replace(ctx context.Context, slot eventstore.Slot, old, data []byte) ([]byte, error) {
	result, err := s.write.ExecContext(ctx, `UPDATE commits SET data = ? WHERE log = ? AND part = ? AND slot = ? AND data = ?`,
		string(data), slot.Log, slot.Partition, slot.Number, string(old))
	if err != nil {
		return nil, unavailable(err)
	}
	if updated, err := result.RowsAffected(); err != nil || updated == 1 {
		return data, unavailable(err)
	}
	held, err := s.Commits(ctx, slot, 1)
	if err != nil {
		return nil, err
	} else if len(held) == 0 || held[0].Number != slot.Number {
		return nil, fmt.Errorf("slot %d is empty, so it can't be replaced", slot.Number)
	}
	return held[0].Data, nil
}

// Scrub implements [eventstore.ErasingStore]. Callers share scrubs. A few at once would take every
// connection from the requests, and keep each other from emptying the write-ahead log.
func (s *Store) Scrub(ctx context.Context) error {
	return unavailable(s.scrubs.do(ctx, func() error {
		if err := s.vacuumOnce(ctx); err != nil {
			return err
		}
		return scrub.Run(ctx, s.write, s.read)
	}))
}

// markSecure marks a file whose free space has been zeroed ever since it was freed.
const markSecure = `PRAGMA user_version = 1`

func (s *Store) markIfNew(ctx context.Context) error {
	var tables int
	err := s.write.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_schema`).Scan(&tables)
	if err == nil && tables == 0 {
		_, err = s.write.ExecContext(ctx, markSecure)
	}
	return err
}

// vacuumOnce copies a file of format 1, whose free space may hold anything. Writers wait meanwhile. Open
// would be too early: a program of that format may still be writing then.
func (s *Store) vacuumOnce(ctx context.Context) error {
	var secure bool
	if err := s.read.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&secure); err != nil || secure {
		return err
	}
	if err := scrub.Vacuum(ctx, s.write); err != nil {
		return err
	}
	_, err := s.write.ExecContext(ctx, markSecure)
	return err
}
