package journal

import (
	"context"
	"errors"
	"fmt"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// A database may be restored while a process has it open. That process's next commit would then leave a
// hole, or continue another history. So after any error, which is how it would have seen the database
// go away, it checks its head before it reads on or writes.

// Check fails if the store no longer has the last commit that this process has seen.
func (p *Partition) Check(ctx context.Context) error {
	p.mu.Lock()
	slot, id := p.head.Slot, p.headID
	p.mu.Unlock()
	if slot == 0 {
		return nil
	}
	page, err := p.Fetch(ctx, slot, 1)
	if errors.Is(err, storage.ErrDamaged) || err == nil && page[0].ID != id {
		err = fmt.Errorf("log %s is %w: slot %d of partition %d has lost its commit: restart the service if its store was restored, and otherwise that is %w",
			p.Log, storage.ErrUnavailable, slot, p.Number, storage.ErrDamaged)
	}
	p.inDoubt.Store(err != nil)
	return err
}

func (p *Partition) checkIfInDoubt(ctx context.Context) error {
	if !p.inDoubt.Load() {
		return nil
	}
	return p.Check(ctx)
}

func (p *Partition) noteError(err error) {
	if err != nil {
		p.inDoubt.Store(true)
	}
}
