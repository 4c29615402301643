package journal

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/retry"
)

const proposalTimeout = 2 * time.Second

// Propose tries to put a commit in its slot, and returns the commit that holds the slot.
//
// After an error the commit may have landed, or be about to. So the only way to find out is to propose
// the same bytes again and see whose id is there. It does so until ctx ends, or giveUp says to stop.
// A store that refuses writes is not waited for. The error is ErrOutcomeUnknown, unless it refused the first try.
func (p *Partition) Propose(ctx context.Context, c *Commit, giveUp func() bool) (holder *Commit, err error) {
	data, tries := c.Encode(), 0
	err = retry.Forever(ctx, func(func()) error {
		try, cancel := context.WithTimeout(ctx, proposalTimeout)
		defer cancel()
		var held []byte
		err := p.checkIfInDoubt(try)
		if err == nil {
			held, err = p.Store.Append(try, p.slot(c.Slot), data)
		}
		tries++
		switch p.noteError(err); {
		case errors.Is(err, storage.ErrUnwritable), err != nil && giveUp != nil && giveUp():
			return retry.Final(err)
		case err != nil:
			return err
		case bytes.Equal(held, data):
			holder = &Commit{ID: c.ID, Records: c.Records, Slot: c.Slot, size: len(data), fence: c.fence}
			return nil
		}
		holder, err = Decode(c.Slot, held)
		return retry.Final(err)
	})
	if err != nil && (tries > 1 || !errors.Is(err, storage.ErrUnwritable)) {
		return nil, storage.OutcomeUnknown(err)
	}
	return holder, err
}
