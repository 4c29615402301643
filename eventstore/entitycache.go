package eventstore

import (
	"context"
	"fmt"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const cachedEntities = 2048 // in each partition

// A loaded entity is a snapshot with the records since then applied.
type loaded[S any] struct {
	State S     `json:"state"`
	Seq   int64 `json:"seq"` // of the last record applied

	Moved idFilter `json:"moved"` // the commands whose receipts a snapshot has moved to rows of their own

	receipts      map[string]receipt // by command id: those since the snapshot, and any looked up
	snapshotBytes int                // zero if there is no snapshot
	bytesSince    int
	err           error // why this entity can't be used; the rest of its batch goes on
}

// A cache holds a partition's busiest entities. Only the partition's writer touches it.
type cache[S any] struct {
	*index
	entities *Entities[S]
	lru      *simplelru.LRU[string, *loaded[S]]
	at       int64 // the slot as of which the cached entities are current
}

func newCache[S any](es *Entities[S], ix *index) *cache[S] {
	lru, _ := simplelru.NewLRU[string, *loaded[S]](cachedEntities, nil) // It fails only on a size below 1.
	return &cache[S]{index: ix, entities: es, lru: lru}
}

// load returns a batch's entities as of head, each with the receipts of any commands that it has seen before.
func (c *cache[S]) load(ctx context.Context, head mark, batch []*request[S]) (map[string]*loaded[S], error) {
	if err := c.forgetOthers(ctx, head); err != nil {
		return nil, err
	}
	all, missing := map[string]*loaded[S]{}, map[string]*loaded[S]{}
	for _, req := range batch {
		if all[req.Key] != nil {
			continue
		}
		e, cached := c.lru.Get(req.Key)
		if !cached {
			e = &loaded[S]{receipts: map[string]receipt{}}
			missing[req.Key] = e
		}
		all[req.Key] = e
	}
	if err := c.restore(ctx, head, missing); err != nil {
		return nil, err
	}
	for key, e := range missing {
		if e.err == nil {
			c.lru.Add(key, e)
		}
	}
	return all, c.recall(ctx, batch, all)
}

// forgetOthers drops the entities that other writers have changed.
func (c *cache[S]) forgetOthers(ctx context.Context, head mark) error {
	if head.Slot-c.at > pageOfCommits {
		c.lru.Purge()
		c.at = head.Slot
	}
	return c.each(ctx, c.at, head.Slot, func(missed *commit) error {
		c.forget(missed.Records)
		c.at = missed.slot
		return nil
	})
}

func (c *cache[S]) forget(records []record) {
	for _, rec := range records {
		c.lru.Remove(rec.Key)
	}
}

// apply adds a record to an entity, unless it has been: snapshot, index and log may overlap. On an
// error the entity is as it was.
func (c *cache[S]) apply(e *loaded[S], rec record) error {
	if rec.Seq <= e.Seq {
		return nil
	}
	if rec.Seq != e.Seq+1 {
		return fmt.Errorf("the index of entity %q lacks record %d", rec.Key, e.Seq+1)
	}
	payloads := make([]Payload, len(rec.Events))
	for i, stored := range rec.Events {
		var err error
		if payloads[i], err = c.entities.decode(stored); err != nil {
			return fmt.Errorf("entity %q: %w", rec.Key, err)
		}
	}
	for _, payload := range payloads {
		e.State = c.entities.entity.Apply(e.State, payload)
	}
	if rec.ID != "" {
		e.receipts[rec.ID] = rec.receipt
	}
	e.Seq, e.bytesSince = rec.Seq, e.bytesSince+rec.size()
	return nil
}
