// Package journal is the slot protocol: how a log's commits are stored, found and indexed.
//
// Each partition is a sequence of numbered slots, and a writer fills the next one with "insert if
// empty". docs/log.md says why that is all it takes.
package journal

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// Open finds the end of each partition of a log.
func Open(ctx context.Context, store storage.Store, log string, partitions int) ([]*Partition, error) {
	for _, table := range []string{IndexTable.Name, storage.OffsetsTable} {
		if err := store.CreateTable(ctx, table); err != nil {
			return nil, err
		}
	}
	all := make([]*Partition, partitions)
	group, ctx := errgroup.WithContext(ctx)
	for number := range all {
		all[number] = &Partition{Store: store, Log: log, Number: number}
		group.Go(func() error { return all[number].recover(ctx) })
	}
	return all, group.Wait()
}

// recover reads on from the index's checkpoint.
func (p *Partition) recover(ctx context.Context) error {
	if err := p.loadCheckpoint(ctx); err != nil {
		return err
	}
	if err := p.startAt(ctx, p.Checkpoint()); err != nil {
		return err
	}
	if err := p.Refresh(ctx); err != nil {
		return err
	}
	// The writer before us may have died in the middle of a commit.
	if err := p.Store.Settle(ctx, p.slot(p.Head().Slot+1)); err != nil {
		return err
	}
	p.checked = landmark{p.head.Slot, p.headID}
	return p.Refresh(ctx)
}

// startAt moves the head to the index's checkpoint. A backup that was taken table by table may have an
// index that is ahead of its commits.
func (p *Partition) startAt(ctx context.Context, checkpoint Position) error {
	if checkpoint.Slot == 0 {
		return nil
	}
	p.head = checkpoint
	page, err := p.Fetch(ctx, checkpoint.Slot, 1)
	if errors.Is(err, storage.ErrDamaged) || err == nil && page[0].End() != checkpoint {
		return fmt.Errorf("it is %w: partition %d lacks the commit in slot %d, which its index has", storage.ErrDamaged, p.Number, checkpoint.Slot)
	} else if err != nil {
		return err
	}
	if p.headID = page[0].ID; checkpoint.Offset > 0 {
		p.nonce, err = p.findNonce(ctx, checkpoint.Offset)
	}
	return err
}

// PartitionOf returns the partition of an entity's key. Stored logs depend on it.
func PartitionOf(key string, partitions int) int {
	routing, _, _ := strings.Cut(key, "/")
	return int(crc32.ChecksumIEEE([]byte(routing)) % uint32(partitions))
}
