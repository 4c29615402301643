package kit

import (
	"context"
	"iter"

	"github.com/chirper/chirper/eventstore"
)

// maxLeftOut bounds the work for one page, since anyone can pile up rows that are not shown.
const maxLeftOut = 800

// A Sieve turns a row into an item of a list, or leaves it out.
type Sieve[V, T any] func(eventstore.Entry[V]) (item T, shown bool)

// Sift fills a page of a list that leaves some rows out. It hands the rows to prepare in batches, so that
// one query can look up what the sieve needs for them all. If more may remain, last is the sort key to go
// on from. Once it has left out 800 rows it gives up, with a short page.
func Sift[V, T any](rows iter.Seq2[eventstore.Entry[V], error], limit int, prepare func([]eventstore.Entry[V]) (Sieve[V, T], error)) (items []T, last string, err error) {
	var batch []eventstore.Entry[V]
	leftOut, more := 0, false
	siftBatch := func() error {
		sieve, err := prepare(batch)
		for i := 0; i < len(batch) && err == nil && !more; i++ {
			if item, shown := sieve(batch[i]); !shown {
				leftOut++
			} else if more = len(items) == limit; !more {
				items, last = append(items, item), batch[i].Sort
			}
		}
		batch = batch[:0]
		return err
	}
	for row, err := range rows {
		if err != nil {
			return nil, "", err
		}
		// A batch has the rows that are still wanted, one more, and as many again as were left out.
		if batch = append(batch, row); len(batch) <= limit-len(items)+min(leftOut, maxLeftOut-leftOut) {
			continue
		}
		if err := siftBatch(); err != nil || more {
			return items, last, err
		}
		if leftOut >= maxLeftOut {
			return items, row.Sort, nil
		}
	}
	if err := siftBatch(); err != nil || more {
		return items, last, err
	}
	return items, "", nil
}

// Rows yields the rows of a key from the start of a page on, and past its limit if the caller wants more.
func Rows[V any](ctx context.Context, table *eventstore.Table[V], key string, page eventstore.Range) iter.Seq2[eventstore.Entry[V], error] {
	return func(yield func(eventstore.Entry[V], error) bool) {
		next := page
		for next.Limit++; ; next.Limit = max(next.Limit, NewestFirst.Max) {
			rows, err := table.Scan(ctx, key, next)
			if err != nil {
				yield(eventstore.Entry[V]{}, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
			if len(rows) < next.Limit {
				return
			}
			next = next.Past(rows[len(rows)-1].Sort)
		}
	}
}
