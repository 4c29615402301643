package erasure

import (
	"context"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/chirper/chirper/eventstore"
)

// inFlight is enough commands to share commits, and too few to fill a writer's queue or keep a request
// waiting for more than one commit.
const inFlight = 128

// turns are given in the order in which they were asked for, so a small account passes a large one.
var turns = semaphore.NewWeighted(inFlight)

// Each calls do for every row under a key, several at a time, and stops at the first error. It holds one
// page of rows in memory, and all its callers in a process share one bound on calls in flight.
func Each[V any](ctx context.Context, table *eventstore.Table[V], key string, do func(context.Context, eventstore.Entry[V]) error) error {
	scan := func(ctx context.Context, page eventstore.Range) ([]eventstore.Entry[V], error) {
		return table.Scan(ctx, key, page)
	}
	return each(ctx, scan, func(row eventstore.Entry[V]) string { return row.Sort }, do)
}

// EachOf is [Each] for sort keys that come from a function, such as a read model's query.
func EachOf(ctx context.Context, scan func(context.Context, eventstore.Range) ([]string, error), do func(context.Context, string) error) error {
	return each(ctx, scan, func(sort string) string { return sort }, do)
}

func each[T any](ctx context.Context, scan func(context.Context, eventstore.Range) ([]T, error), sortOf func(T) string, do func(context.Context, T) error) error {
	calls, ctx := errgroup.WithContext(ctx)
	calls.Go(func() error {
		for page := (eventstore.Range{Limit: 4 * inFlight}); ; {
			rows, err := scan(ctx, page)
			for _, row := range rows {
				if err := turns.Acquire(ctx, 1); err != nil {
					return err
				}
				calls.Go(func() error { defer turns.Release(1); return do(ctx, row) })
			}
			if err != nil || len(rows) < page.Limit {
				return err
			}
			page = page.Past(sortOf(rows[len(rows)-1]))
		}
	})
	return calls.Wait()
}
