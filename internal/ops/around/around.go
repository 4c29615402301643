// Package around puts a function around the calls of a store, to count them or to fail them.
package around

import (
	"context"

	"github.com/chirper/chirper/eventstore"
)

// A Func gets the name of an operation and the call to make.
type Func func(op string, call func() error) error

// Store wraps the operations that requests and consumers use. If f fails, they return nothing else.
// The result is a pointer, so that the consumers that are given it can tell that they share a store.
func Store(store eventstore.Store, f Func) eventstore.Store { return &wrapped{store, f} }

type wrapped struct {
	eventstore.Store
	around Func
}

func result[T any](around Func, op string, call func() ([]T, error)) (got []T, err error) {
	err = around(op, func() (err error) {
		got, err = call()
		return err
	})
	if err != nil {
		return nil, err
	}
	return got, nil
}

func (w wrapped) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	return result(w.around, "append", func() ([]byte, error) { return w.Store.Append(ctx, slot, data) })
}

func (w wrapped) Commits(ctx context.Context, from eventstore.Slot, limit int) ([]eventstore.Commit, error) {
	return result(w.around, "commits", func() ([]eventstore.Commit, error) { return w.Store.Commits(ctx, from, limit) })
}

func (w wrapped) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return w.around("put", func() error { return w.Store.Put(ctx, table, rows) })
}

func (w wrapped) PutBatch(ctx context.Context, tables map[eventstore.TableID][]eventstore.Row) error {
	return w.around("put", func() error { return eventstore.PutBatch(ctx, w.Store, tables) })
}

func (w wrapped) Get(ctx context.Context, table eventstore.TableID, keys, sorts []string) ([]eventstore.Row, error) {
	return result(w.around, "get", func() ([]eventstore.Row, error) { return w.Store.Get(ctx, table, keys, sorts) })
}

func (w wrapped) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	return result(w.around, "scan", func() ([]eventstore.Row, error) { return w.Store.Scan(ctx, table, keys, r) })
}

func (w wrapped) Replace(ctx context.Context, slot eventstore.Slot, old, data []byte) ([]byte, error) {
	return result(w.around, "replace", func() ([]byte, error) { return eventstore.Erasing(w.Store).Replace(ctx, slot, old, data) })
}

func (w wrapped) Scrub(ctx context.Context) error { return eventstore.Erasing(w.Store).Scrub(ctx) }
