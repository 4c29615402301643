package eventstore

import (
	"context"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cached makes each process that runs the consumer keep what it reads from either end of a key, in
// about this many bytes. A key is forgotten when any process writes to it: at once in that process,
// and in the others within two seconds, or by the time that their [Consumer.Await] returns. What
// queries return is then shared, so don't change it. Call it before Run.
func (t *Table[V]) Cached(bytes int) *Table[V] {
	t.cache = &tableCache[V]{room: bytes, scan: t.scan}
	t.cache.lru, _ = simplelru.NewLRU(math.MaxInt, func(_ cacheKey, f *front[V]) { t.cache.room += f.counted })
	t.consumer.caches.add(t.name, t.cache)
	return t
}

type tableCache[V any] struct {
	scan func(ctx context.Context, generation int, keys []string, r Range) ([]run[V], error)

	mu   sync.Mutex
	lru  *simplelru.LRU[cacheKey, *front[V]]
	room int
}

type cacheKey struct {
	generation int
	key        string
}

// A front is the first entries of a key, from one end. It goes into the cache before it is read, so
// a write that comes during the read removes it, and many who want it share one query.
type front[V any] struct {
	asked   Range
	fill    *fill // nil once it has been read
	counted int   // bytes of the cache's room
	entries []Entry[V]
}

// A fill is one query for all the fronts that a call lacked.
type fill struct {
	done chan struct{}
	err  error
}

func (f *front[V]) covers(r Range) bool {
	whole := f.fill == nil && len(f.entries) < f.asked.Limit
	return f.asked.Descending == r.Descending && (f.asked.Limit >= r.Limit || whole)
}

func (c *tableCache[V]) get(ctx context.Context, generation int, keys []string, r Range) ([][]Entry[V], error) {
	fronts, fills := c.claim(generation, keys, r)
	for f := range fills {
		select {
		case <-f.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if f.err != nil {
			return nil, f.err
		}
	}
	lists := make([][]Entry[V], len(keys))
	for i, f := range fronts {
		n := min(len(f.entries), r.Limit)
		lists[i] = f.entries[:n:n]
	}
	return lists, nil
}

// claim returns a front for each key, and the fills that some of them wait for.
func (c *tableCache[V]) claim(generation int, keys []string, r Range) ([]*front[V], map[*fill]bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fronts, fills := make([]*front[V], len(keys)), map[*fill]bool{}
	own := new(fill)
	var lacking []string
	var empty []*front[V]
	for i, key := range keys {
		f, found := c.lru.Get(cacheKey{generation, key})
		if !found || !f.covers(r) {
			f = &front[V]{asked: r, fill: own}
			c.lru.Remove(cacheKey{generation, key})
			c.lru.Add(cacheKey{generation, key}, f)
			lacking, empty = append(lacking, key), append(empty, f)
		}
		if fronts[i] = f; f.fill != nil {
			fills[f.fill] = true
		}
	}
	if lacking != nil {
		own.done = make(chan struct{})
		go c.read(own, generation, lacking, r, empty)
	}
	return fronts, fills
}

// read has its own context, because others may be waiting for it when its first caller has left.
func (c *tableCache[V]) read(own *fill, generation int, keys []string, r Range, fronts []*front[V]) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	runs, err := c.scan(ctx, generation, keys, r)

	c.mu.Lock()
	defer c.mu.Unlock()
	for i, f := range fronts {
		id := cacheKey{generation, keys[i]}
		kept, _ := c.lru.Peek(id)
		if err == nil {
			f.entries, f.fill = runs[i].entries, nil
		}
		if kept == f && err != nil {
			c.lru.Remove(id)
		} else if kept == f {
			f.counted = keyOverhead + runs[i].bytes
			c.room -= f.counted
		}
	}
	for c.room < 0 {
		c.lru.RemoveOldest()
	}
	own.err = err
	close(own.done)
}

func (c *tableCache[V]) forget(generation int, key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lru.Remove(cacheKey{generation, key})
}

func (c *tableCache[V]) forgetAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lru.Purge()
}
