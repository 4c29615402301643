package cassandra

import (
	"context"
	"errors"

	"github.com/chirper/chirper/eventstore"
)

// segmentSlots is how many commits share a Cassandra partition: about 128 MiB at the very most. It is
// part of the stored format.
const segmentSlots = 512

func (s *Store) segment(slot eventstore.Slot) int64 { return (slot.Number - 1) / s.segmentSlots }

// Append implements [eventstore.Store]. Only it and Replace write to the table: a plain
// write would go around Paxos. If it runs twice, the second finds the first one's data in the slot.
func (s *Store) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	answer, err := s.insertIfAbsent(ctx, s.table("commits")+` (log, part, segment, slot, data) VALUES (?, ?, ?, ?, ?)`,
		slot.Log, slot.Partition, s.segment(slot), slot.Number, data)
	if err != nil {
		return nil, ofWrite(err)
	}
	if answer["[applied]"] == true {
		return data, nil
	}
	if held, _ := answer["data"].(string); held != "" {
		return []byte(held), nil
	}
	return nil, unavailable(errors.New("a conditional insert was not applied, and no row was in its way"))
}

// insertIfAbsent returns the column "[applied]", and the row that was in the way if there was one.
func (s *Store) insertIfAbsent(ctx context.Context, into string, values ...any) (map[string]any, error) {
	return s.conditional(ctx, `INSERT INTO `+into+` IF NOT EXISTS`, values...)
}

func (s *Store) conditional(ctx context.Context, statement string, values ...any) (map[string]any, error) {
	return ask(ctx, s, func(ctx context.Context) (map[string]any, error) {
		answer := map[string]any{} // MapScanCAS would panic if the scan failed.
		rows := s.query(ctx, statement, values...).NoSkipMetadata().Iter()
		rows.MapScan(answer)
		return answer, rows.Close()
	})
}

// Settle implements [eventstore.Store]. A read at SERIAL completes any round of Paxos that was left open.
func (s *Store) Settle(ctx context.Context, slot eventstore.Slot) error {
	return s.exec(ctx, func(ctx context.Context) error {
		return s.query(ctx, `SELECT slot FROM `+s.table("commits")+` WHERE log = ? AND part = ? AND segment = ? AND slot = ?`,
			slot.Log, slot.Partition, s.segment(slot), slot.Number).Consistency(s.serial).Exec()
	})
}

// Commits implements [eventstore.Store]. It stops at the end of a segment.
func (s *Store) Commits(ctx context.Context, from eventstore.Slot, limit int) (commits []eventstore.Commit, err error) {
	err = each(ctx, s, pageRows,
		func(c *eventstore.Commit) []any { return []any{&c.Number, &c.Data} },
		func(c eventstore.Commit) { commits = append(commits, c) },
		`SELECT slot, data FROM `+s.table("commits")+` WHERE log = ? AND part = ? AND segment = ? AND slot >= ? LIMIT ?`,
		from.Log, from.Partition, s.segment(from), from.Number, limit)
	return commits, err
}
