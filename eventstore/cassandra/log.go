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

// Append implements [eventstore.Store]. It is the only statement that writes to the table: a plain
// write would go around Paxos.
func (s *Store) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	// The answer has more columns when the slot was taken. MapScanCAS copes with that too, but panics
	// if the scan fails.
	answer := map[string]any{}
	rows := s.query(ctx, `INSERT INTO `+s.table("commits")+` (log, part, segment, slot, data) VALUES (?, ?, ?, ?, ?) IF NOT EXISTS`,
		slot.Log, slot.Partition, s.segment(slot), slot.Number, data).NoSkipMetadata().Iter()
	rows.MapScan(answer)
	if err := rows.Close(); err != nil {
		return nil, unavailable(err)
	}
	if answer["[applied]"] == true {
		return data, nil
	}
	if held, _ := answer["data"].(string); held != "" {
		return []byte(held), nil
	}
	return nil, unavailable(errors.New("a conditional insert was not applied, and no row was in its way"))
}

// Settle implements [eventstore.Store]. A read at SERIAL completes any round of Paxos that was left open.
func (s *Store) Settle(ctx context.Context, slot eventstore.Slot) error {
	return unavailable(s.query(ctx, `SELECT slot FROM `+s.table("commits")+` WHERE log = ? AND part = ? AND segment = ? AND slot = ?`,
		slot.Log, slot.Partition, s.segment(slot), slot.Number).Consistency(s.serial).Exec())
}

// Commits implements [eventstore.Store]. It stops at the end of a segment.
func (s *Store) Commits(ctx context.Context, from eventstore.Slot, limit int) (commits []eventstore.Commit, err error) {
	rows := s.query(ctx, `SELECT slot, data FROM `+s.table("commits")+` WHERE log = ? AND part = ? AND segment = ? AND slot >= ? LIMIT ?`,
		from.Log, from.Partition, s.segment(from), from.Number, limit).Iter()
	for {
		var c eventstore.Commit // A new one each time, or Scan reuses the last one's bytes.
		if !rows.Scan(&c.Number, &c.Data) {
			return commits, unavailable(rows.Close())
		}
		commits = append(commits, c)
	}
}
