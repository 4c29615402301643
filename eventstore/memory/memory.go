// Package memory is an [eventstore.Store] for tests, which keeps everything in this process's memory.
//
// It does no I/O and starts no goroutine, so it works inside [testing/synctest]. It is as strict as a
// database: a table must be created before it is used, and no bytes are shared with the caller.
package memory

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"github.com/chirper/chirper/eventstore"
)

// A Store is an empty database at first. To test several processes, or a restart, give each the same Store.
type Store struct {
	mu     sync.Mutex
	slots  map[eventstore.Slot][]byte
	tables map[string]generations
}

// New returns an empty store.
func New() *Store {
	return &Store{slots: map[eventstore.Slot][]byte{}, tables: map[string]generations{}}
}

// Append implements [eventstore.Store].
func (s *Store) Append(ctx context.Context, slot eventstore.Slot, data []byte) (held []byte, err error) {
	err = s.locked(ctx, func() error {
		if _, filled := s.slots[slot]; !filled {
			s.slots[slot] = bytes.Clone(data)
		}
		held = bytes.Clone(s.slots[slot])
		return nil
	})
	return held, err
}

// Settle implements [eventstore.Store]. No write is ever left halfway.
func (s *Store) Settle(context.Context, eventstore.Slot) error { return nil }

// Commits implements [eventstore.Store]. It stops at the first empty slot.
func (s *Store) Commits(ctx context.Context, from eventstore.Slot, limit int) (commits []eventstore.Commit, err error) {
	err = s.locked(ctx, func() error {
		for from.Number = max(from.Number, 1); len(commits) < limit; from.Number++ {
			data, filled := s.slots[from]
			if !filled {
				break
			}
			commits = append(commits, eventstore.Commit{Number: from.Number, Data: bytes.Clone(data)})
		}
		return nil
	})
	return commits, err
}

// Close implements [eventstore.Store]. It does nothing, so the data is there for whoever uses the store next.
func (s *Store) Close() error { return nil }

// locked runs an operation, unless ctx has ended: then it fails as a call to a database would.
func (s *Store) locked(ctx context.Context, operation func() error) error {
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return operation()
}
