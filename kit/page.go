package kit

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/chirper/chirper/eventstore"
)

// A Paging is how one kind of list is cut into pages. A page goes on from the sort key of the last
// item before it, so items that come or go meanwhile are neither repeated nor skipped.
type Paging struct {
	Default, Max int // items on a page
	Descending   bool
}

// The kinds of list that Chirper's own routes have.
var (
	NewestFirst = Paging{Default: 20, Max: 200, Descending: true}
	ByID        = Paging{Default: 1000, Max: 1000}
)

const maxSortKey = 4 << 10 // as in the store

// PageOf responds with one page of the rows under a key of a table, as the request's limit and cursor ask.
func PageOf[V, T any](w http.ResponseWriter, r *http.Request, paging Paging, table *eventstore.Table[V], key string, item func(eventstore.Entry[V]) T) error {
	page, err := paging.Range(r)
	if err != nil {
		return err
	}
	oneMore := page
	oneMore.Limit++
	entries, err := table.Scan(r.Context(), key, oneMore)
	if err != nil {
		return err
	}
	var last string
	if len(entries) > page.Limit {
		entries, last = entries[:page.Limit], entries[page.Limit-1].Sort
	}
	items := make([]T, len(entries))
	for i, entry := range entries {
		items[i] = item(entry)
	}
	return Page(w, r, page, items, last)
}

// PageOfIDs is [PageOf] for a list of the sort keys themselves.
func PageOfIDs[V any](w http.ResponseWriter, r *http.Request, table *eventstore.Table[V], key string) error {
	return PageOf(w, r, ByID, table, key, func(entry eventstore.Entry[V]) string { return entry.Sort })
}

// Range returns the page that a request's limit and cursor ask for.
func (p Paging) Range(r *http.Request) (eventstore.Range, error) {
	page := eventstore.Range{Descending: p.Descending, Limit: p.Default}
	if typed := strings.TrimSpace(r.URL.Query().Get("limit")); typed != "" {
		limit, err := strconv.Atoi(typed)
		if err != nil && !errors.Is(err, strconv.ErrRange) || limit < 1 {
			return page, Invalid.Errorf("the limit must be a whole number from 1, not %.20q", typed)
		}
		page.Limit = min(limit, p.Max)
	}
	last, err := base64.RawURLEncoding.DecodeString(r.URL.Query().Get("cursor"))
	if err != nil || len(last) > maxSortKey || !utf8.Valid(last) || strings.ContainsRune(string(last), 0) {
		return page, Invalid.Errorf("the cursor is not one from a Link header")
	}
	return page.Past(string(last)), nil
}

// Page responds with a list. If more items remain, last is the sort key of the last one in this list,
// and the Link header leads to the next page, with the rest of the request's query.
func Page[T any](w http.ResponseWriter, r *http.Request, page eventstore.Range, items []T, last string) error {
	if last != "" {
		next, query := NextPage(r.URL.EscapedPath(), last, page.Limit), r.URL.Query()
		query.Del("cursor")
		if query.Del("limit"); len(query) > 0 {
			next += "&" + query.Encode()
		}
		w.Header().Set("Link", "<"+next+`>; rel="next"`)
	}
	return encoded(w, http.StatusOK, encoderFor[T](), append([]T{}, items...))
}

// NextPage returns the address of the page that goes on after a sort key.
func NextPage(path, last string, limit int) string {
	query := url.Values{"cursor": {base64.RawURLEncoding.EncodeToString([]byte(last))}, "limit": {strconv.Itoa(limit)}}
	return path + "?" + query.Encode()
}
