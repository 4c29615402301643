package eventstore

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// What a cached key and a cached row take in memory beyond their text, about.
const (
	keyOverhead = 320
	rowOverhead = 96
)

// Get returns, in any order, the rows that have one of the keys and one of the sort keys.
func (t *Table[V]) Get(ctx context.Context, keys, sorts []string) ([]Entry[V], error) {
	var found run[V]
	err := t.consumer.read(ctx, func(generation int) error {
		rows, err := t.consumer.store.Get(ctx, TableID{t.name, generation}, keys, sorts)
		if found = (run[V]{}); err != nil {
			return err
		}
		return found.add(t.name, rows, len(rows))
	})
	return found.entries, err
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
		if t.cache != nil && r.After == "" && r.Before == "" {
			lists, err = t.cache.get(ctx, generation, keys, r)
			return err
		}
		runs, err := t.scan(ctx, generation, keys, r)
		lists = make([][]Entry[V], len(runs))
		for i := range runs {
			lists[i] = runs[i].entries
		}
		return err
	})
	return lists, err
}

// A run is entries of one key, in order.
type run[V any] struct {
	entries []Entry[V]
	bytes   int
}

func (t *Table[V]) scan(ctx context.Context, generation int, keys []string, r Range) ([]run[V], error) {
	id := TableID{t.name, generation}
	rows, err := t.consumer.store.Scan(ctx, id, slices.Compact(slices.Sorted(slices.Values(keys))), r)
	if err != nil {
		return nil, err
	}
	byKey := make(map[string][]Row, len(keys))
	for _, row := range rows {
		byKey[row.Key] = append(byKey[row.Key], row)
	}
	runs := make([]run[V], len(keys))
	for i, key := range keys {
		if runs[i], err = t.pastDeleted(ctx, id, byKey[key], r); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// pastDeleted reads on from a key's first rows for as long as deleted ones leave the range unfilled.
func (t *Table[V]) pastDeleted(ctx context.Context, id TableID, rows []Row, r Range) (found run[V], err error) {
	for wanted := r.Limit; err == nil; {
		if err = found.add(t.name, rows, wanted); err != nil || len(rows) < r.Limit || len(found.entries) == wanted {
			break
		}
		last := rows[len(rows)-1]
		r = r.Past(last.Sort)
		r.Limit = max(r.Limit, min(4*r.Limit, pageOfRecords))
		rows, err = t.consumer.store.Scan(ctx, id, []string{last.Key}, r)
	}
	return found, err
}

func (r *run[V]) add(table string, rows []Row, most int) error {
	r.entries = slices.Grow(r.entries, min(len(rows), most-len(r.entries)))
	for _, row := range rows {
		if string(row.Value) == deleted || len(r.entries) == most {
			continue
		}
		entry := Entry[V]{Key: row.Key, Sort: row.Sort, Version: row.Version}
		if err := json.Unmarshal(row.Value, &entry.Value); err != nil {
			return fmt.Errorf("row %q %q of table %s: %w", row.Key, row.Sort, table, err)
		}
		r.entries, r.bytes = append(r.entries, entry), r.bytes+rowOverhead+len(row.Key)+len(row.Sort)+len(row.Value)
	}
	return nil
}

// read runs a query on the generation that serves, and again if that has changed meanwhile.
func (c *Consumer) read(ctx context.Context, query func(generation int) error) error {
	generation, err := c.serving(ctx)
	for err == nil {
		if err := query(generation); err != nil {
			return err
		}
		queried := generation
		if generation, err = c.serving(ctx); generation == queried {
			break
		}
	}
	return err
}
