package eventstore

import (
	"context"
	"encoding/json"
	"maps"
	"strconv"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
)

const (
	offsetsTable = "offsets"

	awaitPoll = 25 * time.Millisecond // for partitions that another process consumes
)

type storedOffset struct {
	Epoch     string `json:"epoch"`
	Partition int    `json:"partition"`
	Offset    int64  `json:"offset"`
}

// progress is which generation of a consumer's tables this process reads, and how far that is known
// to have come.
type progress struct {
	mu           sync.Mutex
	generation   int
	trustedUntil time.Time
	offsets      Offsets
	moved        broadcast.Signal
}

func (p *progress) note(generation, partition int, offset int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if generation == p.generation && offset > p.offsets[partition] {
		p.offsets[partition] = offset
		p.moved.Notify()
	}
}

func (p *progress) covers(wanted Offsets) (generation int, covered bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.generation, p.offsets.lag(wanted) == 0
}

func (p *progress) serving() (generation int, trusted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.generation, time.Now().Before(p.trustedUntil)
}

func (p *progress) trust(until time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trustedUntil = until
}

// moveTo declines a generation that is behind the present one, unless it is forced.
func (p *progress) moveTo(generation int, offsets Offsets, force bool) (moved bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.generation < generation && (force || offsets.lag(p.offsets) == 0) {
		p.generation, p.offsets = generation, maps.Clone(offsets)
		p.moved.Notify()
	}
	return p.generation >= generation
}

// storeOffset uses the offset as the row's version, so that a stored offset never moves back.
func (c *Consumer) storeOffset(ctx context.Context, generation int, last Event) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	value := mustJSON(storedOffset{Epoch: last.Epoch, Partition: last.Partition, Offset: last.Offset})
	return c.store.Put(ctx, TableID{offsetsTable, generation}, []Row{{c.name, strconv.Itoa(last.Partition), value, last.Offset}})
}

// Stored returns the consumer's stored offsets. Its tables hold every event up to there.
func (c *Consumer) Stored(ctx context.Context) (Cursor, error) {
	generation, err := c.serving(ctx)
	if err != nil {
		return Cursor{}, err
	}
	stored, err := c.stored(ctx, generation)
	c.caches.reach(ctx, generation, stored.Offsets)
	return stored, err
}

func (c *Consumer) stored(ctx context.Context, generation int) (Cursor, error) {
	rows, err := c.store.Scan(ctx, TableID{offsetsTable, generation}, []string{c.name}, Range{Limit: MaxPartitions})
	cursor := Cursor{Offsets: Offsets{}}
	for _, row := range rows {
		var stored storedOffset
		if err := json.Unmarshal(row.Value, &stored); err != nil {
			return Cursor{}, err
		}
		cursor.Epoch, cursor.Offsets[stored.Partition] = stored.Epoch, stored.Offset
		c.progress.note(generation, stored.Partition, stored.Offset)
	}
	return cursor, err
}

// Await waits until the tables hold every event up to the wanted offsets, whichever process applies
// them.
func (c *Consumer) Await(ctx context.Context, wanted Offsets) error {
	// A consumer with caches hears of every lane's progress without asking.
	for asked := c.caches.tables != nil; ; asked = !asked {
		moved := c.progress.moved.Next()
		if generation, covered := c.progress.covers(wanted); covered {
			c.caches.reach(ctx, generation, wanted)
			return nil
		}
		if !asked {
			generation, err := c.serving(ctx)
			if err == nil {
				_, err = c.stored(ctx, generation)
			}
			if err != nil {
				return err
			}
			continue
		}
		select {
		case <-moved:
		case <-time.After(awaitPoll):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
