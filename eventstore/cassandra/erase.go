package cassandra

import (
	"context"
	"fmt"

	"github.com/chirper/chirper/eventstore"
)

var _ eventstore.ErasingStore = (*Store)(nil)

// Replace implements [eventstore.ErasingStore]. A row that Paxos wrote may be changed only through Paxos.
// If it runs twice, the second finds the first one's data in the slot.
func (s *Store) Replace(ctx context.Context, slot eventstore.Slot, old, data []byte) ([]byte, error) {
	answer, err := s.conditional(ctx, `UPDATE `+s.table("commits")+` SET data = ? WHERE log = ? AND part = ? AND segment = ? AND slot = ? IF data = ?`,
		data, slot.Log, slot.Partition, s.segment(slot), slot.Number, old)
	if err != nil {
		return nil, ofWrite(err)
	}
	if answer["[applied]"] == true {
		return data, nil
	}
	if held, _ := answer["data"].(string); held != "" {
		return []byte(held), nil
	}
	return nil, fmt.Errorf("slot %d is empty, so it can't be replaced", slot.Number)
}

// Scrub implements [eventstore.ErasingStore], and does nothing. No statement can return an old value, and
// Cassandra drops it from its files when it compacts them. docs/erasure.md says how long that takes.
func (s *Store) Scrub(context.Context) error { return nil }
