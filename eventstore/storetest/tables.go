package storetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

// table is a keyword in both SQL and CQL. Each test has a generation of it.
const table = "order"

func generation(n int) eventstore.TableID { return eventstore.TableID{Name: table, Generation: n} }

func row(key, sort, value string, version int64) eventstore.Row {
	return eventstore.Row{Key: key, Sort: sort, Value: []byte(value), Version: version}
}

func put(t *testing.T, store eventstore.Store, table eventstore.TableID, rows ...eventstore.Row) {
	t.Helper()
	check(t, store.Put(t.Context(), table, rows))
}

func sameRows(t *testing.T, got []eventstore.Row, want ...eventstore.Row) {
	t.Helper()
	show := func(rows []eventstore.Row) (lines []string) {
		for _, r := range rows {
			lines = append(lines, fmt.Sprintf("%q %q %s %d", r.Key, r.Sort, r.Value, r.Version))
		}
		slices.Sort(lines)
		return lines
	}
	if !slices.Equal(show(got), show(want)) {
		t.Errorf("got %d rows %.500s; want %d rows %.500s", len(got), fmt.Sprint(show(got)), len(want), fmt.Sprint(show(want)))
	}
}

func walk(t *testing.T, store eventstore.Store, table eventstore.TableID) (rows []eventstore.Row) {
	t.Helper()
	check(t, store.Walk(t.Context(), table, func(r eventstore.Row) { rows = append(rows, r) }))
	return rows
}

func testHighestVersionWins(t *testing.T, store eventstore.Store) {
	id := generation(1)
	put(t, store, id, row("late", "", "2", 2), row("next", "", "9", 1))
	put(t, store, id, row("late", "", "9", 1), row("next", "", "2", 2))
	put(t, store, id, row("both", "", "3", 3), row("both", "", "9", 2))
	put(t, store, id)
	sameRows(t, walk(t, store, id), row("late", "", "2", 2), row("next", "", "2", 2), row("both", "", "3", 3))
}

func testScan(t *testing.T, store eventstore.Store) {
	id := generation(2)
	for _, sort := range []string{"b", "é", "a", "B", "ab"} {
		put(t, store, id, row("key", sort, "1", 1), row("other", sort+"!", "1", 1))
	}
	for r, want := range map[eventstore.Range]string{
		{Limit: 9}:                                "B a ab b é",
		{Limit: 2}:                                "B a",
		{Limit: 2, Descending: true}:              "é b",
		{Limit: 9, After: "a"}:                    "ab b é",
		{Limit: 9, After: "B", Before: "b"}:       "a ab",
		{Limit: 1, Before: "b", Descending: true}: "ab",
		{Limit: 9, After: "ab", Descending: true}: "é b",
		{Limit: 9, After: "b", Before: "a"}:       "",
		{Limit: 9, Before: "B", Descending: true}: "",
	} {
		rows, err := store.Scan(t.Context(), id, []string{"key"}, r)
		check(t, err)
		var sorts []string
		for _, row := range rows {
			sorts = append(sorts, row.Sort)
		}
		if got := strings.Join(sorts, " "); got != want {
			t.Errorf("%+v gave %q; want %q", r, got, want)
		}
	}
}

func testScanManyKeys(t *testing.T, store eventstore.Store) {
	id, keys := generation(7), []string{"absent"}
	var rows, want []eventstore.Row
	for i := range 250 {
		key := fmt.Sprint(i)
		keys, want = append(keys, key), append(want, row(key, "c", "1", 1), row(key, "b", "1", 1))
		rows = append(rows, row(key, "a", "1", 1), row(key, "d", "1", 1))
	}
	put(t, store, id, append(rows, want...)...)
	got, err := store.Scan(t.Context(), id, keys, eventstore.Range{Before: "d", Descending: true, Limit: 2})
	check(t, err)
	sameRows(t, got, want...)
	order := map[string]string{}
	for _, r := range got {
		order[r.Key] += r.Sort
	}
	for key, sorts := range order {
		if sorts != "cb" {
			t.Fatalf("the rows of %s came as %s", key, sorts)
		}
	}
}

func testManyRows(t *testing.T, store eventstore.Store) {
	id := generation(3)
	rows, keys := []eventstore.Row{row("large", "a", `"`+strings.Repeat("x", 1<<20)+`"`, 1)}, []string{"large", "absent", "large"}
	for i := range 250 {
		keys = append(keys, fmt.Sprint(i))
		rows = append(rows, row(fmt.Sprint(i), "a", `"`+strings.Repeat("y", 500)+`"`, 1))
	}
	put(t, store, id, append(rows, row("7", "unasked", "1", 1))...)
	got, err := store.Get(t.Context(), id, keys, []string{"a", "absent"})
	check(t, err)
	sameRows(t, got, rows...)

	got, err = store.Get(t.Context(), id, nil, []string{"a"})
	check(t, err)
	sameRows(t, got)
}

func testKeysAreText(t *testing.T, store eventstore.Store) {
	id := generation(4)
	odd := []eventstore.Row{row(`'; DROP TABLE "order"; --`, `%_?`, `"'"`, 1), row("007", "1e3", "007.0", 1), row("🐦", "", `"🐦"`, 1)}
	put(t, store, id, odd...)
	for _, want := range odd {
		got, err := store.Get(t.Context(), id, []string{want.Key, "7"}, []string{want.Sort})
		check(t, err)
		sameRows(t, got, want)
	}
}

func testGenerations(t *testing.T, store eventstore.Store) {
	old, next := generation(5), generation(6)
	put(t, store, old, row("key", "", "1", 1<<40), row("only old", "", "1", 1))
	put(t, store, next, row("key", "", "2", 1))
	check(t, store.CreateTable(t.Context(), table))
	check(t, store.Drop(t.Context(), old))
	sameRows(t, walk(t, store, old))
	sameRows(t, walk(t, store, next), row("key", "", "2", 1))
}

func testBatch(t *testing.T, store eventstore.Store) {
	first, second := eventstore.TableID{Name: table, Generation: 71}, eventstore.TableID{Name: "offsets", Generation: 72}
	check(t, store.CreateTable(t.Context(), second.Name))
	row := func(value string, version int64) eventstore.Row {
		return eventstore.Row{Key: "batch", Value: []byte(value), Version: version}
	}
	check(t, eventstore.PutBatch(t.Context(), store, map[eventstore.TableID][]eventstore.Row{first: {row("1", 2), row("9", 1)}, second: {row("2", 1)}}))
	for id, want := range map[eventstore.TableID]string{first: "1", second: "2"} {
		if rows, err := store.Get(t.Context(), id, []string{"batch"}, []string{""}); err != nil || len(rows) != 1 || string(rows[0].Value) != want {
			t.Errorf("%v has %v, %v; want the value %s", id, rows, err, want)
		}
	}
}
