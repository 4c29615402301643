package cassandra

import (
	"cmp"
	"context"
	"time"

	"github.com/gocql/gocql"
)

const (
	maxTries = 3
	// patience is how long a node may send nothing at all, with a query waiting, before the next
	// is asked too.
	patience = 400 * time.Millisecond

	pageRows = 5000
	unpaged  = 0
)

// ask returns the first answer that any node gives to a statement, which must be safe to run twice.
// It turns to the next node when the last has failed or fallen silent. No try is cut short, so a
// node that was only slow loses nothing by that.
func ask[T any](ctx context.Context, s *Store, try func(context.Context) (T, error)) (none T, _ error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		node  *gocql.HostInfo
		value T
		err   error
	}
	answers := make(chan answer, maxTries)
	check := time.NewTimer(patience)
	defer check.Stop()

	var latest *gocql.HostInfo
	var failure, refusal error // A refusal says that nothing happened, so it counts only if every try ends in one.
	untried, waiting := s.nodes.up(), 0
	untried = untried[:min(len(untried), maxTries)]
	tryNext := func() {
		if len(untried) > 0 {
			node := untried[0]
			latest, untried, waiting = node, untried[1:], waiting+1
			check.Reset(patience)
			go func() {
				value, err := try(on(ctx, node))
				answers <- answer{node, value, err}
			}()
		}
	}
	for tryNext(); waiting > 0; {
		select {
		case a := <-answers:
			if a.err == nil {
				s.nodes.prefer(a.node)
				return a.value, nil
			}
			if waiting--; forbidden(a.err) {
				refusal = a.err
			} else {
				failure = cmp.Or(failure, a.err)
			}
			tryNext()
		case <-check.C:
			if left := patience - s.dialer.silence(latest, patience); left > 0 {
				check.Reset(left)
			} else {
				tryNext()
			}
		case <-ctx.Done():
			return none, unavailable(cmp.Or(failure, ctx.Err()))
		}
	}
	return none, unavailable(s.dialer.explain(cmp.Or(failure, refusal, gocql.ErrNoConnections)))
}

// exec is [ask] for a statement that has no result.
func (s *Store) exec(ctx context.Context, try func(context.Context) error) error {
	_, err := ask(ctx, s, func(ctx context.Context) (struct{}, error) { return struct{}{}, try(ctx) })
	return err
}

// each visits the rows of a query. Each page is asked for by itself, so a node that fails halfway
// costs no row and repeats none.
func each[T any](ctx context.Context, s *Store, pageSize int, columns func(*T) []any, visit func(T), statement string, values ...any) error {
	type page struct {
		rows []T
		next []byte
	}
	for last := (page{}); ; {
		from := last.next
		got, err := ask(ctx, s, func(ctx context.Context) (p page, _ error) {
			rows := s.query(ctx, statement, values...).PageSize(pageSize).PageState(from).Iter()
			for p.next = rows.PageState(); ; {
				var row T // A new one each time, or Scan reuses the last one's bytes.
				if !rows.Scan(columns(&row)...) {
					return p, rows.Close() // Only Close tells a failure from the end.
				}
				p.rows = append(p.rows, row)
			}
		})
		for _, row := range got.rows {
			visit(row)
		}
		if last = got; err != nil || len(last.next) == 0 {
			return err
		}
	}
}
