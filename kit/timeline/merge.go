package timeline

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// cachedRows is about how many a first page reads from all its authors together.
const cachedRows = 3000

type entry = eventstore.Entry[chirpapi.ChirpPosted]

// A cursor is what is left to merge of one author's timeline.
type cursor struct {
	rest    eventstore.Range // still to be read, unless its limit is 0
	entries []entry
}

// merged yields the authors' chirps in the order of the range. Its limit is only how many the caller
// expects to want. Merging when read is what lets a follow show older chirps at once, and makes a
// chirp cost the same whoever posts it.
func (t *Timelines) merged(ctx context.Context, authors []string, r eventstore.Range) iter.Seq2[entry, error] {
	order := func(a, b *cursor) int { // The cursor whose turn it is comes last.
		if r.Descending {
			a, b = b, a
		}
		return strings.Compare(b.entries[0].Sort, a.entries[0].Sort)
	}
	return func(yield func(entry, error) bool) {
		cursors, err := t.open(ctx, authors, r)
		if err == nil {
			slices.SortFunc(cursors, order)
		}
		for err == nil && len(cursors) > 0 {
			s := cursors[len(cursors)-1]
			cursors = cursors[:len(cursors)-1]
			author := s.entries[0].Key
			if !yield(s.entries[0], nil) {
				return
			}
			if s.entries = s.entries[1:]; len(s.entries) == 0 && s.rest.Limit > 0 {
				s.rest.Limit = min(2*s.rest.Limit, r.Limit+1)
				s.entries, err = t.chirps.Scan(ctx, author, s.rest)
				s = newCursor(s.entries, s.rest)
			}
			if len(s.entries) > 0 {
				i, _ := slices.BinarySearchFunc(cursors, s, order)
				cursors = slices.Insert(cursors, i, s)
			}
		}
		if err != nil {
			yield(entry{}, err)
		}
	}
}

// open reads the start of each timeline.
func (t *Timelines) open(ctx context.Context, authors []string, r eventstore.Range) (cursors []*cursor, err error) {
	if len(authors) > manyAuthors && (r.After != "" || r.Before != "") {
		if cursors, authors, err = t.openCached(ctx, authors, r); err != nil || len(authors) == 0 {
			return cursors, err
		}
	}
	r = firstRead(r, len(authors))
	lists, err := t.chirps.ScanEach(ctx, authors, r)
	for _, entries := range lists {
		if len(entries) > 0 {
			cursors = append(cursors, newCursor(entries, r))
		}
	}
	return cursors, err
}

// firstRead is how much to read of each timeline: less of each, the more there are. The first page is
// cached, so there it pays to read deep.
func firstRead(r eventstore.Range, authors int) eventstore.Range {
	rows := 3 * r.Limit
	if r.After == "" && r.Before == "" {
		rows = cachedRows
	}
	r.Limit = min(r.Limit+1, 2+rows/max(1, authors))
	return r
}

func newCursor(entries []entry, read eventstore.Range) *cursor {
	if len(entries) < read.Limit {
		return &cursor{entries: entries}
	}
	return &cursor{entries: entries, rest: read.Past(entries[len(entries)-1].Sort)}
}
