package aggregate

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/panics"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

const cachedEntities = 2048 // in each partition

// Rules say how events add up to a state S.
type Rules[S any] struct {
	Version int // of snapshots

	// Apply leaves the state as it was if it returns an error.
	Apply func(S, []journal.Event) (S, error)

	// Redact returns a record as an erasure leaves it.
	Redact func(journal.Record) (journal.Record, error)
}

// An entity is a snapshot with the records since then applied. Its JSON is the stored snapshot.
type entity[S any] struct {
	State   S        `json:"state"`
	Seq     int64    `json:"seq"`               // of the last record applied
	Hashes  idHashes `json:"hashes,omitempty"`  // of the first records' commands
	Moved   idFilter `json:"moved"`             // the commands whose outcomes a snapshot has moved to rows of their own
	Erasure int64    `json:"erasure,omitempty"` // the number of the last record that is known to redact those before it

	outcomes  map[string]outcome // by command id: those since the snapshot, and any looked up
	morePages bool               // of its history are in the index
	current   bool               // it has every record, up to the cache's slot
	err       error              // why this entity can't be used; the rest of its batch goes on

	unredacted bool // it has applied records that its erasure redacts, and must start again

	snapshotBytes int // zero if there is no snapshot
	bytesSince    int
	saving        *save
	savingUpTo    int64 // the last record that it covers
}

// loading reports whether the entity has more of its history to read before it can be used.
func (e *entity[S]) loading() bool { return !e.current && e.err == nil }

// ownDamage keeps an error that says that the entity's rows are damaged, and returns any other.
func (e *entity[S]) ownDamage(err error) error {
	if errors.Is(err, storage.ErrDamaged) && !errors.Is(err, storage.ErrUnavailable) {
		e.err = err
		return nil
	}
	return err
}

// A cache holds a partition's busiest entities. One goroutine uses it.
type cache[S any] struct {
	*journal.Partition
	rules     Rules[S]
	snapshots *snapshots // nil in a reader's cache, which writes nothing and keeps no outcomes
	lru       *simplelru.LRU[string, *entity[S]]
	at        int64 // the slot as of which the cached entities are current
}

func newCache[S any](p *journal.Partition, rules Rules[S], snapshots *snapshots) *cache[S] {
	lru, _ := simplelru.NewLRU[string, *entity[S]](cachedEntities, nil) // It fails only on a size below 1.
	return &cache[S]{Partition: p, rules: rules, snapshots: snapshots, lru: lru}
}

// load returns a batch's entities as of head, each with the outcomes of any commands that it has seen
// before. One with a long history takes several calls, and is [entity.loading] until then.
func (c *cache[S]) load(ctx context.Context, head journal.Position, batch []*Request[S]) (map[string]*entity[S], error) {
	if err := c.catchUp(ctx, head); err != nil {
		return nil, err
	}
	all, missing := map[string]*entity[S]{}, map[string]*entity[S]{}
	for _, req := range batch {
		if all[req.Key] != nil {
			continue
		}
		e, cached := c.lru.Get(req.Key)
		if !cached || e.err != nil {
			e = &entity[S]{outcomes: map[string]outcome{}}
			missing[req.Key] = e
		}
		all[req.Key] = e
	}
	if err := c.restore(ctx, head, all, missing); err != nil {
		return nil, err
	}
	return all, c.lookUpOutcomes(ctx, batch, all)
}

// catchUp goes over the commits that someone else has made. A writer drops the entities that they change,
// since another process is busy with those. A reader sees only such commits, and applies them.
func (c *cache[S]) catchUp(ctx context.Context, head journal.Position) error {
	if head.Slot-c.at > journal.PageOfCommits && !c.Recent(c.at) || c.lru.Len() == 0 {
		c.lru.Purge()
		c.at = head.Slot
	}
	err := c.EachRecord(ctx, c.at, head.Slot, func(rec journal.Record) {
		if e, cached := c.lru.Peek(rec.Key); !cached || !e.current || e.err != nil {
			return
		} else if c.snapshots == nil {
			e.err = c.apply(e, rec)
		} else {
			c.forget(rec)
		}
	})
	if err == nil {
		c.at = head.Slot
	}
	return err
}

func (c *cache[S]) forget(records ...journal.Record) {
	for _, rec := range records {
		c.lru.Remove(rec.Key)
	}
}

// apply adds a record to an entity, unless it has been: snapshot, index and log may overlap.
func (c *cache[S]) apply(e *entity[S], rec journal.Record) (err error) {
	if rec.Seq <= e.Seq {
		return nil
	}
	if rec.Seq != e.Seq+1 {
		return fmt.Errorf("the index of entity %q lacks record %d", rec.Key, e.Seq+1)
	}
	if rec, err = c.asErased(e, rec); err != nil {
		return err
	}
	if err := panics.Catch(func() (err error) { e.State, err = c.rules.Apply(e.State, rec.Events); return err }); err != nil {
		return fmt.Errorf("entity %q: %w", rec.Key, err)
	}
	if rec.ID != "" && c.snapshots != nil {
		e.remember(rec)
	}
	e.Seq, e.bytesSince = rec.Seq, e.bytesSince+rec.Size()
	e.noteErasure(rec)
	return nil
}
