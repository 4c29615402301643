package rest

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
)

// A Paging is how one kind of list is cut into pages. A page goes on from the sort key of the last
// item before it, so items that come or go meanwhile are neither repeated nor skipped.
type Paging struct {
	Usual, Most int
	Descending  bool
}

// The kinds of list.
var (
	NewestFirst = Paging{Usual: 20, Most: 200, Descending: true}
	ByID        = Paging{Usual: 1000, Most: 1000}
)

var sortKey = regexp.MustCompile(`^[ -~]{0,200}$`)

// Range returns the page that a request's limit and cursor ask for.
func (p Paging) Range(r *http.Request) (eventstore.Range, error) {
	page := eventstore.Range{Descending: p.Descending, Limit: p.Usual}
	if typed := strings.TrimSpace(r.URL.Query().Get("limit")); typed != "" {
		limit, err := strconv.Atoi(typed)
		if err != nil && !errors.Is(err, strconv.ErrRange) || limit < 1 {
			return page, problem.New(problem.Invalid, "the limit must be a whole number from 1, not %.20q", typed)
		}
		page.Limit = min(limit, p.Most)
	}
	last, err := base64.RawURLEncoding.DecodeString(r.URL.Query().Get("cursor"))
	if err != nil || !sortKey.Match(last) {
		return page, problem.New(problem.Invalid, "the cursor is not one from a Link header")
	}
	return page.Past(string(last)), nil
}

// NextPage returns the address of the page that goes on after a sort key.
func NextPage(path, last string, limit int) string {
	query := url.Values{"cursor": {base64.RawURLEncoding.EncodeToString([]byte(last))}, "limit": {strconv.Itoa(limit)}}
	return path + "?" + query.Encode()
}

// Page answers with a list. Last is the sort key of its last item if more remain, or else empty.
// Encoding is much of what a feed costs, so it uses a faster library, for which T must embed no pointer.
func Page[T any](w http.ResponseWriter, r *http.Request, page eventstore.Range, items []T, last string) error {
	if last != "" {
		next := NextPage(r.URL.EscapedPath(), last, page.Limit)
		if q := r.URL.Query().Get("q"); q != "" {
			next += "&q=" + url.QueryEscape(q)
		}
		w.Header().Set("Link", "<"+next+`>; rel="next"`)
	}
	return encoded(w, http.StatusOK, fastjson.Marshal, append([]T{}, items...))
}

// PageOfIDs answers with a page of the sort keys under a key.
func PageOfIDs[V any](w http.ResponseWriter, r *http.Request, table *eventstore.Table[V], key string) error {
	page, err := ByID.Range(r)
	if err != nil {
		return err
	}
	entries, err := table.Scan(r.Context(), key, eventstore.Range{After: page.After, Limit: page.Limit + 1})
	if err != nil {
		return err
	}
	var ids []string
	for _, entry := range entries {
		ids = append(ids, entry.Sort)
	}
	if len(ids) > page.Limit {
		return Page(w, r, page, ids[:page.Limit], ids[page.Limit-1])
	}
	return Page(w, r, page, ids, "")
}
