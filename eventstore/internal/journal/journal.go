// Package journal is the slot protocol: how a log's commits are stored, found and indexed.
//
// Each partition is a sequence of numbered slots, and a writer fills the next one with "insert if
// empty". docs/log.md says why that is all it takes.
package journal

import (
	"context"
	"hash/crc32"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// Open finds the end of each partition of a log, and brings its entity index up to there.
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
	p.head = p.Checkpoint()
	if err := p.Refresh(ctx); err != nil {
		return err
	}
	// The writer before us may have died in the middle of a commit.
	if err := p.Store.Settle(ctx, p.slot(p.Head().Slot+1)); err != nil {
		return err
	}
	if err := p.Refresh(ctx); err != nil {
		return err
	}
	return p.updateIndex(ctx)
}

// PartitionOf returns the partition of an entity's key. Stored logs depend on it.
func PartitionOf(key string, partitions int) int {
	routing, _, _ := strings.Cut(key, "/")
	return int(crc32.ChecksumIEEE([]byte(routing)) % uint32(partitions))
}
