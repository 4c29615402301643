package eventstore

import (
	"context"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/retry"
)

// cachePatience is how long the caches may be behind the tables before they are emptied.
const cachePatience = 500 * time.Millisecond

// caches keeps a consumer's cached tables true to the store. This process knows what it writes itself,
// and learns what others write by shadowing their lanes. If it falls behind, it forgets everything.
type caches struct {
	tables map[string]forgetter

	mu    sync.Mutex
	at    map[lane]int64 // nothing is cached that the events up to here have changed
	moved broadcast.Signal
}

type forgetter interface {
	forget(generation int, key string)
	forgetAll()
}

func (cs *caches) add(table string, cache forgetter) {
	if cs.tables == nil {
		cs.tables, cs.at = map[string]forgetter{}, map[lane]int64{}
	}
	cs.tables[table] = cache
}

// pass takes note of a batch that is in the tables.
func (cs *caches) pass(b *Batch, last Event) {
	if cs.tables == nil {
		return
	}
	for id := range b.rows {
		if cache := cs.tables[id.table.Name]; cache != nil {
			cache.forget(b.generation, id.key)
		}
	}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	l := lane{b.generation, last.Partition}
	cs.at[l] = max(cs.at[l], last.Offset)
	cs.moved.Notify()
}

// jump goes to a stored offset without knowing what the events before it wrote.
func (cs *caches) jump(l lane, offset int64) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.tables == nil || cs.at[l] >= offset {
		return
	}
	for _, cache := range cs.tables {
		cache.forgetAll()
	}
	cs.at[l] = offset
	cs.moved.Notify()
}

// reach brings the caches to offsets that are stored: by waiting if that is quick, and else by a jump.
func (cs *caches) reach(ctx context.Context, generation int, stored Offsets) {
	if cs.tables == nil || len(stored) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cachePatience) // A caller that leaves is no reason to forget.
	defer cancel()
	for partition, offset := range stored {
		l := lane{generation, partition}
		for moved := cs.moved.Next(); cs.behind(l, offset); moved = cs.moved.Next() {
			select {
			case <-moved:
			case <-ctx.Done():
				cs.jump(l, offset)
			}
		}
	}
}

func (cs *caches) behind(l lane, offset int64) bool {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cs.at[l] < offset
}

// shadow follows a lane that another process consumes. It runs the handlers only to learn which keys
// they write, and forgets those once the other has written them.
func (c *Consumer) shadow(ctx context.Context, l lane) {
	_ = retry.Forever(ctx, func(progressed func()) error {
		return c.follow(ctx, l, func(events []Event) error {
			last := events[len(events)-1]
			if !c.caches.behind(l, last.Offset) {
				return nil // A jump has passed these.
			}
			if err := c.awaitStored(ctx, l, last.Offset); err != nil {
				return err
			}
			b := &Batch{generation: l.generation, rows: map[rowID]Row{}, dry: true}
			for _, e := range events {
				if c.handle(ctx, b, e) != nil {
					c.caches.jump(l, last.Offset)
				}
			}
			c.caches.pass(b, last)
			progressed()
			return nil
		})
	})
}

// awaitStored asks less often the longer it takes, since the lane may be stuck for hours.
func (c *Consumer) awaitStored(ctx context.Context, l lane, offset int64) error {
	for begun := time.Now(); ctx.Err() == nil; retry.Pause(ctx, min(awaitPoll+time.Since(begun)/4, cachePatience/2)) {
		if stored, err := c.stored(ctx, l.generation); err != nil || stored.Offsets[l.partition] >= offset {
			return err
		}
	}
	return ctx.Err()
}

// checkCaches is the safety net for a shadow whose source is out of reach.
func (c *Consumer) checkCaches(ctx context.Context) {
	for c.caches.tables != nil && retry.Pause(ctx, pollInterval) {
		try, cancel := context.WithTimeout(ctx, storeTimeout)
		_, _ = c.Stored(try)
		cancel()
	}
}
