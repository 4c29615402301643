package timeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A Feed is what some authors have posted and reposted, as one reader sees it.
//
// Each chirp shows once, where it came into the feed, and stays there for as long as it is in it. That place
// follows from the tables alone, so a cursor need not remember what earlier pages had.
type Feed struct {
	timelines *Timelines
	reader    string
	authors   []string // sorted
}

// Feed returns a reader's feed of some authors, less those that the reader is not to hear.
func (t *Timelines) Feed(ctx context.Context, reader string, authors []string) (Feed, error) {
	heard, err := t.Accounts.Keep(ctx, reader, accounts.Screen.Hears, authors)
	return Feed{t, reader, slices.Sorted(slices.Values(heard))}, err
}

// Has reports whether a user is one of the feed's authors.
func (f Feed) Has(user string) bool {
	_, found := slices.BinarySearch(f.authors, user)
	return found
}

// Page returns the chirps in a range, not yet filled. If more may remain, last is the sort key to go on from.
func (f Feed) Page(ctx context.Context, page eventstore.Range) (chirps []Chirp, last string, err error) {
	keys := slices.Clone(f.authors)
	for _, author := range f.authors {
		keys = append(keys, repostsBy(author))
	}
	release, err := turnIfWide(ctx, f.timelines.pages, keys)
	if err != nil {
		return nil, "", err
	}
	defer release()
	return kit.Sift(f.timelines.merged(ctx, keys, page), page.Limit, func(rows []entry) (kit.Sieve[chirpapi.ChirpPosted, Chirp], error) {
		keyOf := func(row entry) string { return chirpapi.Key(row.Value.UserID, row.Value.UUID) }
		var keys []string
		for _, row := range rows {
			keys = append(keys, keyOf(row))
		}
		slices.Sort(keys)
		items, err := f.items(ctx, slices.Compact(keys))
		return func(row entry) (Chirp, bool) {
			item, in := items[keyOf(row)]
			return item.Chirp, in && item.place == row.Sort
		}, err
	})
}

// Item returns one chirp as the feed has it, if it does, not yet filled.
func (f Feed) Item(ctx context.Context, key string) (_ Chirp, in bool, _ error) {
	items, err := f.items(ctx, []string{key})
	item, in := items[key]
	return item.Chirp, in, err
}

// An item is a chirp with the sort key of the one row that shows it.
type item struct {
	Chirp
	place string
}

// items returns those of some chirps that are in the feed.
func (f Feed) items(ctx context.Context, keys []string) (map[string]item, error) {
	chirps, screen, err := f.timelines.join(ctx, f.reader, keys)
	if err != nil {
		return nil, err
	}
	reposts, err := f.reposts(ctx, keys)
	if err != nil {
		return nil, err
	}
	items := make(map[string]item, len(chirps))
	for i, key := range keys {
		posted, exists := chirps[key]
		if !exists || !screen.Hears(posted.UserID) {
			continue
		}
		c := NewChirp(posted)
		for _, r := range reposts[i] {
			if r.Value.Until.IsZero() {
				c.RepostedBy = append(c.RepostedBy, r.Sort)
			}
		}
		if f.Has(c.UserID) {
			items[key] = item{c, c.Place()}
		} else if len(c.RepostedBy) > 0 {
			first := broughtIn(reposts[i])
			c.RepostedAt = &first.Value.From
			items[key] = item{c, repostPlace(first.Value.From, key, first.Sort)}
		}
	}
	return items, nil
}

// A repost is a row of the table of reposters.
type repost = eventstore.Entry[span]

// reposts returns each chirp's reposts by the feed's authors, the earliest first, with those taken back.
func (f Feed) reposts(ctx context.Context, keys []string) ([][]repost, error) {
	lists, err := f.timelines.reposters.ScanEach(ctx, keys, eventstore.Range{Limit: few})
	for i := 0; i < len(lists) && err == nil; i++ {
		if len(lists[i]) == few {
			lists[i], err = f.timelines.reposters.Get(ctx, keys[i:i+1], f.authors)
		}
		var byAuthors []repost // The cache's lists are shared.
		for _, r := range lists[i] {
			if f.Has(r.Sort) {
				byAuthors = append(byAuthors, r)
			}
		}
		slices.SortFunc(byAuthors, func(a, b repost) int { return cmp.Or(a.Value.From.Compare(b.Value.From), cmp.Compare(a.Sort, b.Sort)) })
		lists[i] = byAuthors
	}
	return lists, err
}

// broughtIn returns the repost since which a chirp has been in the feed without a break. It may have been
// taken back while a later one stood. If the chirp moved up then, a reader between two pages would miss it.
func broughtIn(reposts []repost) repost {
	first := reposts[slices.IndexFunc(reposts, func(r repost) bool { return r.Value.Until.IsZero() })]
	for _, r := range slices.Backward(reposts) {
		if r.Value.From.Before(first.Value.From) && r.Value.Until.After(first.Value.From) {
			first = r
		}
	}
	return first
}
