package sqlite

import (
	"context"
	"database/sql"

	"github.com/chirper/chirper/eventstore"
)

// Append implements [eventstore.Store].
func (s *Store) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	result, err := s.write.ExecContext(ctx, `INSERT INTO commits VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		slot.Log, slot.Partition, slot.Number, string(data))
	if err != nil {
		return nil, unavailable(err)
	}
	if inserted, err := result.RowsAffected(); err != nil || inserted == 1 {
		return data, unavailable(err)
	}
	held, err := s.Commits(ctx, slot, 1)
	if err != nil {
		return nil, err
	}
	return held[0].Data, nil
}

// Settle implements [eventstore.Store]. SQLite leaves no write halfway.
func (s *Store) Settle(context.Context, eventstore.Slot) error { return nil }

// Commits implements [eventstore.Store].
func (s *Store) Commits(ctx context.Context, from eventstore.Slot, limit int) (commits []eventstore.Commit, err error) {
	err = s.query(ctx, func(rows *sql.Rows) error {
		var c eventstore.Commit
		err := rows.Scan(&c.Number, &c.Data)
		commits = append(commits, c)
		return err
	}, `SELECT slot, data FROM commits WHERE log = ? AND part = ? AND slot >= ? ORDER BY slot LIMIT ?`,
		from.Log, from.Partition, from.Number, limit)
	return commits, err
}
