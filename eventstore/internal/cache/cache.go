// Package cache keeps the first rows of a table's busiest keys in memory, until it is told that they changed.
package cache

import (
	"context"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// A Key is a table's key in one of its generations.
type Key struct {
	Generation int
	Key        string
}

// A Scan reads a list of rows for each key, and says about how many bytes each list takes.
type Scan[E any] func(ctx context.Context, keys []string) (lists [][]E, bytes []int, err error)

// A Cache holds rows of type E.
type Cache[E any] struct {
	mu    sync.Mutex
	pages *simplelru.LRU[Key, *page[E]]
	room  int
}

// A page is the first rows of a key, from one end. It goes into the cache before it is read, so a write
// that comes during the read removes it, and many who want it share one query.
type page[E any] struct {
	asked storage.Range
	query *query // nil once it has been read
	rows  []E
	bytes int
}

// A query reads all the pages that one call lacked.
type query struct {
	done    chan struct{}
	err     error
	callers int // who still wait for it. The last to leave cancels it
	cancel  context.CancelFunc
}

// New returns a cache of so many bytes.
func New[E any](bytes int) *Cache[E] {
	c := &Cache[E]{room: bytes}
	c.pages, _ = simplelru.NewLRU(math.MaxInt, func(_ Key, p *page[E]) { c.room += p.bytes }) // It fails only on a size below 1.
	return c
}

func (p *page[E]) covers(r storage.Range) bool {
	if p.query != nil && p.query.callers == 0 {
		return false
	}
	whole := p.query == nil && len(p.rows) < p.asked.Limit
	return p.asked.Descending == r.Descending && (p.asked.Limit >= r.Limit || whole)
}

// Get returns the first rows of each key. Scan reads those that the cache lacks.
func (c *Cache[E]) Get(ctx context.Context, generation int, keys []string, r storage.Range, scan Scan[E]) ([][]E, error) {
	pages, pending, own := make([]*page[E], len(keys)), map[*query]bool{}, new(query)
	var missing []string
	var empty []*page[E]
	c.mu.Lock()
	for i, key := range keys {
		p, found := c.pages.Get(Key{generation, key})
		if !found || !p.covers(r) {
			p = &page[E]{asked: r, query: own}
			c.pages.Remove(Key{generation, key})
			c.pages.Add(Key{generation, key}, p)
			missing, empty = append(missing, key), append(empty, p)
		}
		if pages[i] = p; p.query != nil && !pending[p.query] {
			pending[p.query] = true
			p.query.callers++
		}
	}
	if missing != nil {
		// It has its own context, because others may be waiting for it when its first caller has left.
		loading, cancel := context.WithTimeout(context.Background(), storage.Timeout)
		own.done, own.cancel = make(chan struct{}), cancel
		go c.load(loading, own, generation, missing, empty, scan)
	}
	c.mu.Unlock()
	defer c.leave(pending)

	for q := range pending {
		select {
		case <-q.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if q.err != nil {
			return nil, q.err
		}
	}
	lists := make([][]E, len(keys))
	for i, p := range pages {
		n := min(len(p.rows), r.Limit)
		lists[i] = p.rows[:n:n]
	}
	return lists, nil
}

func (c *Cache[E]) leave(queries map[*query]bool) {
	for q := range queries {
		c.mu.Lock()
		if q.callers--; q.callers == 0 {
			q.cancel()
		}
		c.mu.Unlock()
	}
}

func (c *Cache[E]) load(ctx context.Context, q *query, generation int, keys []string, pages []*page[E], scan Scan[E]) {
	lists, bytes, err := scan(ctx, keys)

	c.mu.Lock()
	defer c.mu.Unlock()
	for i, p := range pages {
		if err == nil {
			p.rows, p.query = lists[i], nil
		}
		if kept, _ := c.pages.Peek(Key{generation, keys[i]}); kept == p && err != nil {
			c.pages.Remove(Key{generation, keys[i]})
		} else if kept == p {
			p.bytes, c.room = bytes[i], c.room-bytes[i]
		}
	}
	for c.room < 0 {
		c.pages.RemoveOldest()
	}
	q.err = err
	close(q.done)
}

// Forget drops one key.
func (c *Cache[E]) Forget(key Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pages.Remove(key)
}

// Clear drops all keys.
func (c *Cache[E]) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pages.Purge()
}
