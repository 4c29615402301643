package journal

import (
	"context"
	"errors"
	"fmt"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// A database may be restored while a process has it open. That process's next commit would then leave a
// hole, or continue another history. So after any error, which is how it would have seen the database
// go away, it checks its head before it reads on or writes. It also checks once a second.

// A landmark is a commit that this process has seen.
type landmark struct {
	slot int64
	id   string
}

// Check fails if the store no longer has the last commit that this process has seen. It also looks for the
// one that passed the last check, since a newer one may have been written on top of a hole.
func (p *Partition) Check(ctx context.Context) error {
	p.mu.Lock()
	head, checked := landmark{p.head.Slot, p.headID}, p.checked
	p.mu.Unlock()
	err := p.find(ctx, head)
	if err == nil && checked != head {
		err = p.find(ctx, checked)
	}
	if p.inDoubt.Store(err != nil); err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.checked = head
	}
	return err
}

func (p *Partition) find(ctx context.Context, l landmark) error {
	if l.slot == 0 {
		return nil
	}
	page, err := p.Fetch(ctx, l.slot, 1)
	if errors.Is(err, storage.ErrDamaged) || err == nil && page[0].ID != l.id {
		return fmt.Errorf("log %s is %w: slot %d of partition %d has lost its commit: restart the service if its store was restored, and otherwise that is %w",
			p.Log, storage.ErrUnavailable, l.slot, p.Number, storage.ErrDamaged)
	}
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
