package eventstore

import (
	"context"
	"maps"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/eventstore/internal/subscription"
)

// The internal packages can't import this one. This file hands them a Store and a Source in their own terms.

type storeAdapter struct{ Store }

func (s storeAdapter) Append(ctx context.Context, slot storage.Slot, data []byte) ([]byte, error) {
	return s.Store.Append(ctx, Slot(slot), data)
}

func (s storeAdapter) Settle(ctx context.Context, slot storage.Slot) error {
	return s.Store.Settle(ctx, Slot(slot))
}

func (s storeAdapter) Commits(ctx context.Context, from storage.Slot, limit int) ([]storage.Commit, error) {
	commits, err := s.Store.Commits(ctx, Slot(from), limit)
	return convert(commits, func(c Commit) storage.Commit { return storage.Commit(c) }), err
}

func (s storeAdapter) Put(ctx context.Context, table storage.TableID, rows []storage.Row) error {
	return s.Store.Put(ctx, TableID(table), convert(rows, func(r storage.Row) Row { return Row(r) }))
}

func (s storeAdapter) Get(ctx context.Context, table storage.TableID, keys, sorts []string) ([]storage.Row, error) {
	return storageRows(s.Store.Get(ctx, TableID(table), keys, sorts))
}

func (s storeAdapter) Scan(ctx context.Context, table storage.TableID, keys []string, r storage.Range) ([]storage.Row, error) {
	return storageRows(s.Store.Scan(ctx, TableID(table), keys, Range(r)))
}

func storageRows(rows []Row, err error) ([]storage.Row, error) {
	return convert(rows, func(r Row) storage.Row { return storage.Row(r) }), err
}

func convert[From, To any](from []From, one func(From) To) []To {
	to := make([]To, len(from))
	for i := range from {
		to[i] = one(from[i])
	}
	return to
}

type sourceAdapter struct{ source Source }

func (s sourceAdapter) Heads(ctx context.Context) (string, map[int]subscription.Position, error) {
	heads, err := s.source.Heads(ctx)
	positions := map[int]subscription.Position{}
	for partition, offset := range heads.Offsets {
		positions[partition] = subscription.Position{Offset: offset, ID: heads.Last[partition]}
	}
	return heads.Epoch, positions, err
}

func (s sourceAdapter) Follow(ctx context.Context, epoch string, after map[int]subscription.Position, receive func([]Event) error) error {
	from := Cursor{Epoch: epoch, Offsets: Offsets{}, Last: map[int]string{}, Only: slices.Sorted(maps.Keys(after))}
	for partition, at := range after {
		from.Offsets[partition], from.Last[partition] = at.Offset, at.ID
	}
	return s.source.Follow(ctx, from, receive)
}

func (sourceAdapter) Describe(e Event) (partition int, _ subscription.Position, bytes int) {
	return e.Partition, subscription.Position{Offset: e.Offset, ID: e.ID}, e.size()
}
