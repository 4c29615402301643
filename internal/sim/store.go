package sim

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit/blob"
)

// A store is a process's connection to its service's database. A restore makes a new database, so what an earlier
// process still has under way never reaches that.
type store struct {
	db *memory.Store
	p  *process
}

// connect returns nil for a service that has no store.
func (p *process) connect() eventstore.Store {
	p.world.mu.Lock()
	defer p.world.mu.Unlock()
	if db := p.world.stores[p.service]; db != nil {
		return store{db, p}
	}
	return nil
}

// query and change return nothing but the error if they fail.
func query[T any](ctx context.Context, p *process, run func(context.Context) ([]T, error)) ([]T, error) {
	var got []T
	if err := p.read(ctx, func(ctx context.Context) (err error) { got, err = run(ctx); return err }); err != nil {
		return nil, err
	}
	return got, nil
}

func change(ctx context.Context, p *process, run func(context.Context) ([]byte, error)) ([]byte, error) {
	var held []byte
	if err := p.write(ctx, "commit", func(ctx context.Context) (err error) { held, err = run(ctx); return err }, nil); err != nil {
		return nil, err
	}
	return held, nil
}

func (s store) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	return change(ctx, s.p, func(ctx context.Context) ([]byte, error) { return s.db.Append(ctx, slot, data) })
}

func (s store) Replace(ctx context.Context, slot eventstore.Slot, old, data []byte) ([]byte, error) {
	return change(ctx, s.p, func(ctx context.Context) ([]byte, error) { return s.db.Replace(ctx, slot, old, data) })
}

func (s store) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	if len(rows) == 0 {
		return nil
	}
	put := func(rows []eventstore.Row) statement {
		return func(ctx context.Context) error { return s.db.Put(ctx, table, rows) }
	}
	if rows = slices.Clone(rows); len(rows) == 1 {
		return s.p.write(ctx, "rows", put(rows), nil)
	}
	return s.p.write(ctx, "rows", put(rows), put(rows[len(rows)/2:]))
}

func (s store) Drop(ctx context.Context, table eventstore.TableID) error {
	return s.p.write(ctx, "rows", func(ctx context.Context) error { return s.db.Drop(ctx, table) }, nil)
}

func (s store) Commits(ctx context.Context, from eventstore.Slot, limit int) ([]eventstore.Commit, error) {
	return query(ctx, s.p, func(ctx context.Context) ([]eventstore.Commit, error) { return s.db.Commits(ctx, from, limit) })
}

func (s store) Get(ctx context.Context, table eventstore.TableID, keys, sorts []string) ([]eventstore.Row, error) {
	return query(ctx, s.p, func(ctx context.Context) ([]eventstore.Row, error) { return s.db.Get(ctx, table, keys, sorts) })
}

func (s store) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	return query(ctx, s.p, func(ctx context.Context) ([]eventstore.Row, error) { return s.db.Scan(ctx, table, keys, r) })
}

func (s store) Walk(ctx context.Context, table eventstore.TableID, visit func(eventstore.Row)) error {
	rows, err := query(ctx, s.p, func(ctx context.Context) (rows []eventstore.Row, _ error) {
		err := s.db.Walk(ctx, table, func(row eventstore.Row) { rows = append(rows, row) })
		return rows, err
	})
	for _, row := range rows {
		visit(row)
	}
	return err
}

func (s store) CreateTable(ctx context.Context, name string) error {
	return s.p.read(ctx, func(ctx context.Context) error { return s.db.CreateTable(ctx, name) })
}

func (s store) Settle(ctx context.Context, slot eventstore.Slot) error {
	return s.p.read(ctx, func(ctx context.Context) error { return s.db.Settle(ctx, slot) })
}

func (s store) Scrub(ctx context.Context) error { return s.p.read(ctx, s.db.Scrub) }
func (store) Close() error                      { return nil }

// blobs is a process's connection to the pictures' bytes. It fails as that to its database does.
type blobs struct{ p *process }

func (blobs) String() string { return "the simulated bucket" }

func (b blobs) locked(do func(all map[string][]byte)) statement {
	return func(context.Context) error {
		b.p.world.mu.Lock()
		defer b.p.world.mu.Unlock()
		do(b.p.world.blobs)
		return nil
	}
}

func (b blobs) Put(ctx context.Context, name string, data []byte) error {
	data = slices.Clone(data)
	return b.p.write(ctx, "blob", b.locked(func(all map[string][]byte) { all[name] = data }), nil)
}

func (b blobs) Get(ctx context.Context, name string) (data []byte, err error) {
	if err = b.p.read(ctx, b.locked(func(all map[string][]byte) { data = slices.Clone(all[name]) })); err == nil && data == nil {
		err = blob.ErrNotFound
	}
	return data, err
}

func (b blobs) DeleteFolder(ctx context.Context, folder string) error {
	return b.p.write(ctx, "blob", b.locked(func(all map[string][]byte) {
		maps.DeleteFunc(all, func(name string, _ []byte) bool { return strings.HasPrefix(name, folder+"/") })
	}), nil)
}
