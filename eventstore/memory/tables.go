package memory

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chirper/chirper/eventstore"
)

type (
	generations map[int]rowsByKey
	rowsByKey   map[string][]eventstore.Row // in the order of their sort keys
)

var validName = regexp.MustCompile(`^[a-z0-9_]+$`)

// CreateTable implements [eventstore.Store].
func (s *Store) CreateTable(ctx context.Context, name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("a table's name is lower-case letters, digits and underscores, unlike %q", name)
	}
	return s.locked(ctx, func() error {
		if s.tables[name] == nil {
			s.tables[name] = generations{}
		}
		return nil
	})
}

// Put implements [eventstore.Store].
func (s *Store) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return s.withTable(ctx, table, func(stored rowsByKey) {
		for _, row := range rows {
			if i, found := search(stored[row.Key], row.Sort); !found {
				stored[row.Key] = slices.Insert(stored[row.Key], i, clone(row))
			} else if row.Version > stored[row.Key][i].Version {
				stored[row.Key][i] = clone(row)
			}
		}
	})
}

// Get implements [eventstore.Store].
func (s *Store) Get(ctx context.Context, table eventstore.TableID, keys, sorts []string) (rows []eventstore.Row, err error) {
	keys, sorts = distinct(keys), distinct(sorts)
	err = s.withTable(ctx, table, func(stored rowsByKey) {
		for _, key := range keys {
			for _, sort := range sorts {
				if i, found := search(stored[key], sort); found {
					rows = append(rows, clone(stored[key][i]))
				}
			}
		}
	})
	return rows, err
}

// Scan implements [eventstore.Store].
func (s *Store) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) (rows []eventstore.Row, err error) {
	err = s.withTable(ctx, table, func(stored rowsByKey) {
		for _, key := range keys {
			inRange := between(stored[key], r.After, r.Before)
			for i := range min(len(inRange), r.Limit) {
				if r.Descending {
					i = len(inRange) - 1 - i
				}
				rows = append(rows, clone(inRange[i]))
			}
		}
	})
	return rows, err
}

// Walk implements [eventstore.Store]. It visits a copy of the rows, so visit may use the store.
func (s *Store) Walk(ctx context.Context, table eventstore.TableID, visit func(eventstore.Row)) error {
	var all []eventstore.Row
	err := s.withTable(ctx, table, func(stored rowsByKey) {
		for _, rows := range stored {
			all = append(all, rows...)
		}
	})
	for _, row := range all {
		visit(clone(row))
	}
	return err
}

// Drop implements [eventstore.Store].
func (s *Store) Drop(ctx context.Context, table eventstore.TableID) error {
	return s.withTable(ctx, table, func(stored rowsByKey) { clear(stored) })
}

func (s *Store) withTable(ctx context.Context, id eventstore.TableID, use func(rowsByKey)) error {
	return s.locked(ctx, func() error {
		table, created := s.tables[id.Name]
		if !created {
			return fmt.Errorf("table %s does not exist: it is created when its consumer runs, or by CreateTables", id.Name)
		}
		if table[id.Generation] == nil {
			table[id.Generation] = rowsByKey{}
		}
		use(table[id.Generation])
		return nil
	})
}

// between leaves out both bounds. An empty bound is none.
func between(rows []eventstore.Row, after, before string) []eventstore.Row {
	if before != "" {
		end, _ := search(rows, before)
		rows = rows[:end]
	}
	start, found := search(rows, after)
	if found && after != "" {
		start++
	}
	return rows[start:]
}

func search(rows []eventstore.Row, sort string) (index int, found bool) {
	return slices.BinarySearchFunc(rows, sort, func(row eventstore.Row, sort string) int { return strings.Compare(row.Sort, sort) })
}

func distinct(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func clone(row eventstore.Row) eventstore.Row {
	row.Value = bytes.Clone(row.Value)
	return row
}
