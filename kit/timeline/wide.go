package timeline

import (
	"context"
	"runtime"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/fair"
)

// A read of more than manyAuthors is wide. At 5,000 it can take megabytes and a good part of a second.
const manyAuthors = 256

// Clients take turns at wide reads. A replay keeps its turn while the client is slow to read it, so pages have their own.
var (
	pageLimits    = fair.Limits{What: "wide pages", Size: max(4, 2*runtime.GOMAXPROCS(0)), Reserve: 4}
	replayLimits  = fair.Limits{What: "wide replays", Size: 8, Reserve: 24}
	historyLimits = fair.Limits{What: "wide histories", Size: 200, Reserve: 200} // those that wait included
)

func turnIfWide(ctx context.Context, turns *fair.Pool, authors []string) (release func(), err error) {
	if len(authors) <= manyAuthors {
		return func() {}, nil
	}
	return turns.Wait(ctx, "")
}

// openCached opens the timelines whose newest chirps, which a first page has cached, reach into the
// range. For the next pages and for recent history that is nearly all. It returns the other authors too.
func (t *Timelines) openCached(ctx context.Context, authors []string, r eventstore.Range) (cursors []*cursor, others []string, err error) {
	newest := firstRead(eventstore.Range{Descending: true, Limit: r.Limit}, len(authors))
	lists, err := t.chirps.ScanEach(ctx, authors, newest)
	for i, entries := range lists {
		hasAll := len(entries) < newest.Limit || entries[len(entries)-1].Sort <= r.After
		for len(entries) > 0 && r.Before != "" && entries[0].Sort >= r.Before {
			entries = entries[1:]
		}
		for len(entries) > 0 && entries[len(entries)-1].Sort <= r.After {
			entries = entries[:len(entries)-1]
		}
		switch {
		case !hasAll && (len(entries) == 0 || !r.Descending):
			others = append(others, authors[i])
		case !hasAll:
			rest := r.Past(entries[len(entries)-1].Sort)
			rest.Limit = newest.Limit
			cursors = append(cursors, &cursor{entries: entries, rest: rest})
		case len(entries) > 0:
			if !r.Descending {
				entries = slices.Clone(entries) // The cache's are shared.
				slices.Reverse(entries)
			}
			cursors = append(cursors, &cursor{entries: entries})
		}
	}
	return cursors, others, err
}
