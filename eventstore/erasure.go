package eventstore

import (
	"context"
	"fmt"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/journal"
)

// A Personal payload has fields that an [Erasure] empties.
type Personal interface {
	Payload

	// Redact empties those fields, so it needs a pointer receiver.
	Redact()
}

// An Erasure is an event that redacts all earlier commands of its entity, in place. Their events keep their
// offsets, ids and types, and lose their [Personal] fields. Their answers and request hashes go too.
//
// The entity's state is at once what the redacted events add up to. The store follows within seconds, and
// after a crash, an import or a restore it goes on by itself. [AwaitErasure] tells when it is done.
//
// Read models are not rewritten. Let the same decision return an ordinary event, such as "deleted", on
// which they drop their copies. An Erasure may be [Private] only if the events that it redacts are.
type Erasure interface {
	Payload
	Erases()
}

// ErrErased is the [*Rejection] that a command gets when it is sent again after an [Erasure]. It changes nothing.
var ErrErased error = (*Rejection)(journal.Erased)

// An ErasingStore is a Store that can carry out an [Erasure].
type ErasingStore interface {
	Store

	// Replace puts data in a filled slot if that holds old. It returns what the slot now holds. Once it
	// has returned, that is durable and every read sees it.
	Replace(ctx context.Context, slot Slot, old, data []byte) (held []byte, err error)

	// Scrub removes from the store's files what has been replaced, overwritten or dropped so far. A database
	// that does so in its own time may do nothing.
	Scrub(ctx context.Context) error
}

// Erasing returns a store as an [ErasingStore], for code that wraps one. If it is none, Replace and Scrub
// fail with [errors.ErrUnsupported].
func Erasing(store Store) ErasingStore {
	if erasing, can := store.(ErasingStore); can {
		return erasing
	}
	return notErasing{store}
}

// AwaitErasure returns when a service holds nothing that has been erased so far: every [Erasure] in its log is
// carried out, its projections have caught up with their sources, their old generations are dropped, and the
// stores are scrubbed. The log may be nil, and reactors are passed over.
//
// Any process may call it, and does the log's share of the work itself. After an error, call it again.
func AwaitErasure(ctx context.Context, log *Log, consumers ...*Consumer) error {
	var stores []Store
	if log != nil {
		for _, eraser := range log.erasers {
			if err := eraser.Finish(ctx); err != nil {
				return fmt.Errorf("erase in log %s: %w", log.Name(), err)
			}
		}
		stores = append(stores, log.store)
	}
	for _, c := range consumers {
		if len(c.schema.Tables) == 0 {
			continue
		}
		if err := c.dropErased(ctx); err != nil {
			return fmt.Errorf("erase in projection %s: %w", c.name, err)
		}
		if !slices.ContainsFunc(stores, func(s Store) bool { return sameStore(s, c.store) }) {
			stores = append(stores, c.store)
		}
	}
	for _, store := range stores {
		if err := Erasing(store).Scrub(ctx); err != nil {
			return fmt.Errorf("scrub the store: %w", err)
		}
	}
	return nil
}
