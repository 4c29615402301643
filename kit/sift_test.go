package kit_test

import (
	"slices"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

func TestSiftedPagesHaveEachShownRowOnceAndBoundedWork(t *testing.T) {
	const rows, limit, mostRead = 2000, 50, 900
	for name, shown := range map[string]func(n int64) bool{
		"all":           func(int64) bool { return true },
		"none":          func(int64) bool { return false },
		"every third":   func(n int64) bool { return n%3 == 0 },
		"only the ends": func(n int64) bool { return n < limit || n >= rows-limit },
	} {
		var got, want []int64
		for n := range int64(rows) {
			if shown(n) {
				want = append(want, n)
			}
		}
		for after, more := "", true; more; more = after != "" {
			read := 0
			rest := func(yield func(eventstore.Entry[int64], error) bool) {
				for n := range int64(rows) {
					if sort := eventstore.SortKey(n); sort > after {
						if read++; !yield(eventstore.Entry[int64]{Sort: sort, Value: n}, nil) {
							return
						}
					}
				}
			}
			page, last, err := kit.Sift(rest, limit, func([]eventstore.Entry[int64]) (kit.Sieve[int64, int64], error) {
				return func(row eventstore.Entry[int64]) (int64, bool) { return row.Value, shown(row.Value) }, nil
			})
			if err != nil || len(page) > limit || read > mostRead {
				t.Fatalf("%s: a page of %d took %d rows: %v", name, len(page), read, err)
			}
			got, after = append(got, page...), last
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
