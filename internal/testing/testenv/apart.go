package testenv

import (
	"context"
	"math/rand/v2"
	"strconv"

	"github.com/chirper/chirper/eventstore"
)

// An Apart is a corner of a store that tests share, with logs and rows of its own. That is much quicker
// than making tables.
type Apart int

// NewApart returns a corner that no other test has.
func NewApart() Apart { return Apart(rand.IntN(1<<26) << 4) }

// Of returns that corner of a store.
func (a Apart) Of(store eventstore.Store) eventstore.Store { return apart{store, int(a)} }

type apart struct {
	eventstore.Store
	first int // generation
}

func (a apart) slot(s eventstore.Slot) eventstore.Slot {
	s.Log += strconv.Itoa(a.first)
	return s
}

func (a apart) table(t eventstore.TableID) eventstore.TableID {
	t.Generation += a.first
	return t
}

func (a apart) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	return a.Store.Append(ctx, a.slot(slot), data)
}

func (a apart) Settle(ctx context.Context, slot eventstore.Slot) error {
	return a.Store.Settle(ctx, a.slot(slot))
}

func (a apart) Commits(ctx context.Context, from eventstore.Slot, limit int) ([]eventstore.Commit, error) {
	return a.Store.Commits(ctx, a.slot(from), limit)
}

func (a apart) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return a.Store.Put(ctx, a.table(table), rows)
}

func (a apart) Get(ctx context.Context, table eventstore.TableID, keys, sorts []string) ([]eventstore.Row, error) {
	return a.Store.Get(ctx, a.table(table), keys, sorts)
}

func (a apart) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	return a.Store.Scan(ctx, a.table(table), keys, r)
}

func (a apart) Walk(ctx context.Context, table eventstore.TableID, visit func(eventstore.Row)) error {
	return a.Store.Walk(ctx, a.table(table), visit)
}

func (a apart) Drop(ctx context.Context, table eventstore.TableID) error {
	return a.Store.Drop(ctx, a.table(table))
}

func (a apart) Replace(ctx context.Context, slot eventstore.Slot, old, data []byte) ([]byte, error) {
	return eventstore.Erasing(a.Store).Replace(ctx, a.slot(slot), old, data)
}

func (a apart) Scrub(ctx context.Context) error { return eventstore.Erasing(a.Store).Scrub(ctx) }
