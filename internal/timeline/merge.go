package timeline

import (
	"context"
	"iter"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

const parallelScans = 16

type entry = eventstore.Entry[chirpapi.ChirpPosted]

// A strand is what is left to merge of one author's timeline.
type strand struct {
	author  string
	rest    eventstore.Range // still to be read, unless its limit is 0
	entries []entry
}

// merged yields the authors' chirps in the order of the range. Its limit is only how many the caller
// expects to want. Merging when read is what lets a follow show older chirps at once, and makes a
// chirp cost the same whoever posts it.
func (t *Timelines) merged(ctx context.Context, authors []string, r eventstore.Range) iter.Seq2[entry, error] {
	order := func(a, b *strand) int { // The strand whose turn it is comes last.
		if r.Descending {
			a, b = b, a
		}
		return strings.Compare(b.entries[0].Sort, a.entries[0].Sort)
	}
	return func(yield func(entry, error) bool) {
		strands, err := t.open(ctx, authors, r)
		if err == nil {
			slices.SortFunc(strands, order)
		}
		for err == nil && len(strands) > 0 {
			s := strands[len(strands)-1]
			strands = strands[:len(strands)-1]
			if !yield(s.entries[0], nil) {
				return
			}
			if s.entries = s.entries[1:]; len(s.entries) == 0 && s.rest.Limit > 0 {
				s.rest.Limit = min(2*s.rest.Limit, r.Limit+1)
				err = t.read(ctx, s)
			}
			if len(s.entries) > 0 {
				i, _ := slices.BinarySearchFunc(strands, s, order)
				strands = slices.Insert(strands, i, s)
			}
		}
		if err != nil {
			yield(entry{}, err)
		}
	}
}

// open reads the start of each timeline: less of each, the more there are.
func (t *Timelines) open(ctx context.Context, authors []string, r eventstore.Range) ([]*strand, error) {
	r.Limit = min(r.Limit+1, 2+3*r.Limit/max(1, len(authors)))
	strands := make([]*strand, len(authors))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelScans)
	for i, author := range authors {
		strands[i] = &strand{author: author, rest: r}
		group.Go(func() error { return t.read(ctx, strands[i]) })
	}
	err := group.Wait()
	return slices.DeleteFunc(strands, func(s *strand) bool { return len(s.entries) == 0 }), err
}

func (t *Timelines) read(ctx context.Context, s *strand) (err error) {
	s.entries, err = t.chirps.Scan(ctx, s.author, s.rest)
	if len(s.entries) < s.rest.Limit {
		s.rest.Limit = 0
	} else {
		s.rest = s.rest.Past(s.entries[len(s.entries)-1].Sort)
	}
	return err
}
