package archive

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/server"
)

const pageSize = 200

// A Section is one member of the document.
type Section struct {
	name  string
	write func(context.Context, *document) error
}

// Value is a section that is small enough to read at once.
func Value[T any](name string, read func(ctx context.Context, user string) (T, error)) Section {
	return Section{name, func(ctx context.Context, d *document) error {
		ctx, cancel := context.WithTimeout(ctx, server.RequestTimeout)
		defer cancel()
		value, err := read(ctx, d.user)
		if err != nil {
			return err
		}
		return d.put(":", value)
	}}
}

// Rows is a list of all the rows that a table has under the user's id.
func Rows[V, T any](name string, table *eventstore.Table[V], item func(eventstore.Entry[V]) T) Section {
	return List(name, func(ctx context.Context, user string, page eventstore.Range) (items []T, last string, err error) {
		rows, err := table.Scan(ctx, user, page)
		for _, row := range rows {
			items = append(items, item(row))
		}
		if len(rows) == page.Limit {
			last = rows[len(rows)-1].Sort
		}
		return items, last, err
	})
}

// IDs is [Rows] for a list of the sort keys themselves.
func IDs[V any](name string, table *eventstore.Table[V]) Section {
	return Rows(name, table, func(row eventstore.Entry[V]) string { return row.Sort })
}

// List is a list that is read in pages. If more may follow a page, last is the sort key to go on from.
func List[T any](name string, read func(ctx context.Context, user string, page eventstore.Range) (items []T, last string, err error)) Section {
	return Section{name, func(ctx context.Context, d *document) error {
		_, _ = d.WriteString(":[")
		page, separator := eventstore.Range{Limit: pageSize}, "\n"
		for {
			reading, cancel := context.WithTimeout(ctx, server.RequestTimeout)
			items, last, err := read(reading, d.user, page)
			cancel()
			for i := 0; i < len(items) && err == nil; i++ {
				err, separator = d.put(separator, items[i]), ",\n"
			}
			if err != nil {
				return err
			} else if last == "" {
				return d.WriteByte(']')
			}
			page = page.Past(last)
		}
	}}
}
