package eventstore

import (
	"context"
	"encoding/json"
	"errors"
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

// progress is how far a consumer's tables are known to have come.
type progress struct {
	mu      sync.Mutex
	offsets Offsets
	moved   broadcast.Signal
}

func (p *progress) note(partition int, offset int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if offset <= p.offsets[partition] {
		return
	}
	if p.offsets == nil {
		p.offsets = Offsets{}
	}
	p.offsets[partition] = offset
	p.moved.Notify()
}

func (p *progress) known() Offsets {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.offsets)
}

// storeOffset uses the offset as the row's version, so that a stored offset never moves back.
func (c *Consumer) storeOffset(ctx context.Context, last Event) error {
	value := mustJSON(storedOffset{Epoch: last.Epoch, Partition: last.Partition, Offset: last.Offset})
	err := c.store.Put(ctx, TableID{offsetsTable, c.Generation}, []Row{{c.name, strconv.Itoa(last.Partition), value, last.Offset}})
	if err == nil {
		c.progress.note(last.Partition, last.Offset)
	}
	return err
}

// Stored returns the consumer's stored offsets. Its tables hold every event up to there.
func (c *Consumer) Stored(ctx context.Context) (Cursor, error) {
	rows, err := c.store.Scan(ctx, TableID{offsetsTable, c.Generation}, c.name, Range{Limit: MaxPartitions})
	cursor := Cursor{Offsets: Offsets{}}
	for _, row := range rows {
		var stored storedOffset
		if err := json.Unmarshal(row.Value, &stored); err != nil {
			return Cursor{}, err
		}
		cursor.Epoch, cursor.Offsets[stored.Partition] = stored.Epoch, stored.Offset
		c.progress.note(stored.Partition, stored.Offset)
	}
	return cursor, err
}

// Await waits until the tables hold every event up to the wanted offsets, whichever process applies
// them.
func (c *Consumer) Await(ctx context.Context, wanted Offsets) error {
	for asked := false; ; asked = !asked {
		moved := c.progress.moved.Next()
		if c.progress.known().lag(wanted) == 0 {
			return nil
		}
		if !asked {
			if _, err := c.Stored(ctx); err != nil {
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

// A Status is how a consumer is doing.
type Status struct {
	Name string `json:"name"`
	Log  string `json:"log"`

	// State is "running", "catching-up", "waiting" (for its source or its store) or "failing".
	State   string  `json:"state"`
	Lag     int64   `json:"lag"` // in events; 0 while waiting, when it is unknown
	Offsets Offsets `json:"offsets"`
	Heads   Offsets `json:"heads"`
	Error   string  `json:"error,omitempty"`
}

// Status compares the stored offsets with the source's heads.
func (c *Consumer) Status(ctx context.Context) Status {
	s := Status{Name: c.name, Log: c.source.Name(), State: "running"}
	stored, storeErr := c.Stored(ctx)
	heads, sourceErr := c.source.Heads(ctx)
	s.Offsets, s.Heads = stored.Offsets, heads.Offsets
	if err := errors.Join(storeErr, sourceErr); err != nil {
		s.State, s.Error = "waiting", err.Error()
		return s
	}
	if s.Lag = stored.Offsets.lag(heads.Offsets); s.Lag > 0 {
		s.State = "catching-up"
	}
	if err := c.stuck(stored, heads); err != nil {
		s.State, s.Error = "failing", err.Error()
	}
	return s
}

// stuck returns why the consumer will not reach the heads by itself, as far as this process knows.
func (c *Consumer) stuck(stored, heads Cursor) error {
	if err := stored.within(heads); err != nil {
		return err
	}
	for partition, head := range heads.Offsets {
		if failure, failing := c.failures.Load(partition); failing && stored.Offsets[partition] < head {
			return failure.(error)
		}
	}
	return nil
}
