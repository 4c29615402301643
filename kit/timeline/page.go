package timeline

import (
	"context"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/accounts"
)

// Page returns the authors' chirps in a range, not yet filled. If more remain, last is the place of
// the last one.
func (t *Timelines) Page(ctx context.Context, authors []string, page eventstore.Range) (chirps []Chirp, last string, err error) {
	entries, err := t.oneMore(ctx, authors, page)
	chirps, last = cut(entries, page.Limit)
	return chirps, last, err
}

// PageFor is Page for those of the authors that a rule shows a reader. Most pages have nothing to hide, so it
// asks about the few authors on the page first, and about all of them only if one must be left out.
func (t *Timelines) PageFor(ctx context.Context, reader string, shows accounts.Rule, authors []string, page eventstore.Range) (chirps []Chirp, last string, err error) {
	entries, err := t.oneMore(ctx, authors, page)
	if err != nil {
		return nil, "", err
	}
	onPage := make([]string, 0, len(entries))
	for _, e := range entries {
		if !slices.Contains(onPage, e.Key) {
			onPage = append(onPage, e.Key)
		}
	}
	if shown, err := t.Accounts.Keep(ctx, reader, shows, onPage); err != nil {
		return nil, "", err
	} else if len(shown) == len(onPage) {
		chirps, last = cut(entries, page.Limit)
		return chirps, last, nil
	}
	if authors, err = t.Accounts.Keep(ctx, reader, shows, authors); err != nil {
		return nil, "", err
	}
	return t.Page(ctx, authors, page)
}

// oneMore reads a page and the entry after it, which shows that more remain.
func (t *Timelines) oneMore(ctx context.Context, authors []string, page eventstore.Range) ([]entry, error) {
	release, err := turnIfWide(ctx, t.pages, authors)
	if err != nil {
		return nil, err
	}
	defer release()
	entries := make([]entry, 0, page.Limit+1)
	for e, err := range t.merged(ctx, authors, page) {
		if err != nil {
			return nil, err
		}
		if entries = append(entries, e); len(entries) > page.Limit {
			break
		}
	}
	return entries, nil
}

func cut(entries []entry, limit int) (chirps []Chirp, last string) {
	if len(entries) > limit {
		entries, last = entries[:limit], entries[limit-1].Sort
	}
	chirps = make([]Chirp, len(entries))
	for i := range entries {
		chirps[i] = NewChirp(entries[i].Value)
	}
	return chirps, last
}
