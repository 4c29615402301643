package memory

import (
	"bytes"
	"context"
	"fmt"

	"github.com/chirper/chirper/eventstore"
)

var _ eventstore.ErasingStore = (*Store)(nil)

// Replace implements [eventstore.ErasingStore].
func (s *Store) Replace(ctx context.Context, slot eventstore.Slot, old, data []byte) (held []byte, err error) {
	err = s.locked(ctx, func() error {
		if _, filled := s.slots[slot]; !filled {
			return fmt.Errorf("slot %d is empty, so it can't be replaced", slot.Number)
		}
		if bytes.Equal(s.slots[slot], old) {
			s.slots[slot] = bytes.Clone(data)
		}
		held = bytes.Clone(s.slots[slot])
		return nil
	})
	return held, err
}

// Scrub implements [eventstore.ErasingStore]. There are no files.
func (s *Store) Scrub(context.Context) error { return nil }
