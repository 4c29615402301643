package eventstore

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/cache"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// What a cached key and a cached row take in memory beyond their text, about.
const keyOverhead, rowOverhead = 320, 96

// Cached makes each process that runs the projection keep what it reads from either end of a key, in
// about this many bytes. The cache listens to the change feed, so it is as current as [Consumer.Await]
// says, and never more than two seconds behind another process. What queries return is then shared, so
// don't change it. Call it before Run.
func (t *Table[V]) Cached(bytes int) *Table[V] {
	t.cache = cache.New[Entry[V]](bytes)
	forget := func(change Change) {
		if change.Gap || change.batch.unsure {
			t.cache.Clear()
			return
		}
		for id := range change.batch.rows {
			if id.table == t.name {
				t.cache.Forget(cache.Key{Generation: change.batch.generation, Key: id.key})
			}
		}
	}
	t.consumer.feed.listeners = slices.Insert(t.consumer.feed.listeners, 0, forget) // before those who read the table
	return t
}

// Get returns, in any order, the rows that have one of the keys and one of the sort keys.
func (t *Table[V]) Get(ctx context.Context, keys, sorts []string) (entries []Entry[V], err error) {
	err = t.consumer.read(ctx, func(generation int) error {
		rows, err := t.consumer.store.Get(ctx, TableID{t.name, generation}, keys, sorts)
		if err == nil {
			entries, _, err = t.decode(rows)
		}
		return err
	})
	return entries, err
}

// Find returns the value of one row, if there is such a row.
func (t *Table[V]) Find(ctx context.Context, key, sort string) (value V, found bool, err error) {
	entries, err := t.Get(ctx, []string{key}, []string{sort})
	if len(entries) == 0 {
		return value, false, err
	}
	return entries[0].Value, true, err
}

// Lookup is for a table with one row a key. A key that has none is left out.
func (t *Table[V]) Lookup(ctx context.Context, keys ...string) (map[string]Entry[V], error) {
	lists, err := t.ScanEach(ctx, keys, Range{Limit: 2}) // Asking for two shows that a deleted row is the only one.
	byKey := make(map[string]Entry[V], len(keys))
	for _, list := range lists {
		if len(list) > 0 {
			byKey[list[0].Key] = list[0]
		}
	}
	return byKey, err
}

// Scan returns the rows of a key that lie in the range. It returns fewer than the limit only if there
// are no more, however many deleted rows are in the way.
func (t *Table[V]) Scan(ctx context.Context, key string, r Range) ([]Entry[V], error) {
	lists, err := t.ScanEach(ctx, []string{key}, r)
	if err != nil {
		return nil, err
	}
	return lists[0], nil
}

// ScanEach is Scan for many keys at once. It returns a list for each, in the order of the keys.
func (t *Table[V]) ScanEach(ctx context.Context, keys []string, r Range) (lists [][]Entry[V], err error) {
	err = t.consumer.read(ctx, func(generation int) (err error) {
		scan := func(ctx context.Context, keys []string) ([][]Entry[V], []int, error) {
			return t.scan(ctx, TableID{t.name, generation}, keys, r)
		}
		if t.cache != nil && r.After == "" && r.Before == "" {
			lists, err = t.cache.Get(ctx, generation, keys, storage.Range(r), scan)
		} else {
			lists, _, err = scan(ctx, keys)
		}
		return err
	})
	return lists, err
}

func (t *Table[V]) scan(ctx context.Context, id TableID, keys []string, r Range) (lists [][]Entry[V], bytes []int, err error) {
	rows, err := t.consumer.store.Scan(ctx, id, slices.Compact(slices.Sorted(slices.Values(keys))), r)
	byKey := make(map[string][]Row, len(keys))
	for _, row := range rows {
		byKey[row.Key] = append(byKey[row.Key], row)
	}
	lists, bytes = make([][]Entry[V], len(keys)), make([]int, len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		if rows, err = t.pastDeleted(ctx, id, byKey[keys[i]], r); err == nil {
			lists[i], bytes[i], err = t.decode(rows)
		}
	}
	return lists, bytes, err
}

// pastDeleted reads on from a key's first page for as long as deleted rows leave the range unfilled.
func (t *Table[V]) pastDeleted(ctx context.Context, id TableID, page []Row, r Range) (rows []Row, err error) {
	for wanted := r.Limit; err == nil; {
		rows = slices.DeleteFunc(append(rows, page...), func(row Row) bool { return string(row.Value) == deleted })
		if len(page) < r.Limit || len(rows) >= wanted {
			return rows[:min(len(rows), wanted)], nil
		}
		last := page[len(page)-1]
		r = r.Past(last.Sort)
		r.Limit = max(r.Limit, min(4*r.Limit, 1000))
		page, err = t.consumer.store.Scan(ctx, id, []string{last.Key}, r)
	}
	return nil, err
}

func (t *Table[V]) decode(rows []Row) (entries []Entry[V], bytes int, err error) {
	entries, bytes = slices.Grow(entries, len(rows)), keyOverhead
	for _, row := range rows {
		if string(row.Value) == deleted {
			continue
		}
		entry := Entry[V]{Key: row.Key, Sort: row.Sort, Version: row.Version}
		if err := json.Unmarshal(row.Value, &entry.Value); err != nil {
			return nil, 0, fmt.Errorf("row %q %q of table %s: %w", row.Key, row.Sort, t.name, err)
		}
		entries, bytes = append(entries, entry), bytes+rowOverhead+len(row.Key)+len(row.Sort)+len(row.Value)
	}
	return entries, bytes, nil
}
