package journal

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// A fence is a commit with no events that a program of format 1 can't decode. One that is still running
// can neither read nor write past it, since no slot is ever skipped. Its error quotes the notice.
type fence struct {
	ID     string `json:"id"`
	Notice string `json:"records"`
	Offset int64  `json:"offset"`
}

const fenceNotice = "format 2: use a newer release"

// Migrate takes a log from format 1 to format 2. Nothing is rewritten: the description keeps older programs
// from opening the log, and a fence in each partition stops those that have it open. Many processes may
// migrate at once, and any may be killed halfway, since a second fence does no harm.
func Migrate(ctx context.Context, store storage.Store, log string, partitions []*Partition) error {
	m, err := UpdateMeta(ctx, store, log, func(m *Meta) { m.Format, m.Migrating = format, m.Migrating || m.Format < format })
	if err != nil || !m.Migrating {
		return err
	}
	var group errgroup.Group
	for _, p := range partitions {
		group.Go(func() error { return p.appendFence(ctx) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	_, err = UpdateMeta(ctx, store, log, func(m *Meta) { m.Migrating = false })
	return err
}

func (p *Partition) appendFence(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, storage.Timeout)
	defer cancel()
	for {
		head, id := p.Head(), uuid.NewString()
		holder, err := p.Propose(ctx, &Commit{ID: id, Slot: head.Slot + 1, fence: &fence{id, fenceNotice, head.Offset}}, nil)
		if err != nil {
			return fmt.Errorf("the store is %w: %w", storage.ErrUnavailable, err)
		}
		if p.Advance(holder); holder.fence != nil {
			return nil
		}
		if err := p.Refresh(ctx); err != nil { // An older program is writing.
			return err
		}
	}
}

// Current describes an imported log, whose index is in today's format. It needs no fence, since no program has had it open.
func (m Meta) Current() Meta {
	m.Format = format
	return m
}
