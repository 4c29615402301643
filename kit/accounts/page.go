package accounts

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

// PageOfIDs returns a page of the users whom a reader may see, from a table whose sort keys are user ids. If
// more may remain, last is the sort key to go on from.
func (d *Directory) PageOfIDs(ctx context.Context, reader string, table *eventstore.Table[bool], key string, page eventstore.Range) (ids []string, last string, err error) {
	type row = eventstore.Entry[bool]
	return kit.Sift(kit.Rows(ctx, table, key, page), page.Limit, func(rows []row) (kit.Sieve[bool, string], error) {
		ids := make([]string, len(rows))
		for i := range rows {
			ids[i] = rows[i].Sort
		}
		screen, err := d.Screen(ctx, reader, ids...)
		return func(r row) (string, bool) { return r.Sort, screen.Sees(r.Sort) }, err
	})
}
