package journal

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/retry"
)

// PageOfCommits is how many are read at once.
const PageOfCommits = 64

const (
	recentBytes = 4 << 20 // of each partition's newest commits, kept so that live readers cost no query
	holeTries   = 10
	holePause   = 100 * time.Millisecond
)

// A Partition is this process's view of one sequence of slots. The view may be behind the store,
// and is never ahead of it.
type Partition struct {
	Store  storage.Store
	Log    string
	Number int

	mu         sync.Mutex
	head       Position
	headID     string // of the commit that ends at head
	checked    landmark
	nonce      string    // of the last event
	checkpoint Position  // every commit up to here is in the entity index
	recent     []*Commit // consecutive, and ending at head
	bytes      int       // in recent
	readers    sync.Map  // the channels to wake
	inDoubt    atomic.Bool
}

func (p *Partition) slot(number int64) storage.Slot {
	return storage.Slot{Log: p.Log, Partition: p.Number, Number: number}
}

// Head returns the end of the partition, as far as this process has seen.
func (p *Partition) Head() Position {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.head
}

// Wake has each new commit put a value in a channel, unless that is full, until stop is called.
func (p *Partition) Wake(reader chan<- struct{}) (stop func()) {
	p.readers.Store(reader, nil)
	return func() { p.readers.Delete(reader) }
}

// Advance takes note of a commit that is in the store, unless someone already has.
func (p *Partition) Advance(c *Commit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.Slot != p.head.Slot+1 {
		return
	}
	if end := c.End().Offset; end > p.head.Offset {
		p.nonce = c.nonceAt(end)
	}
	p.head, p.headID, p.recent, p.bytes = c.End(), c.ID, append(p.recent, c), p.bytes+c.size
	p.forgetErased(c)
	for p.bytes > recentBytes {
		p.bytes -= p.recent[0].size
		p.recent[0], p.recent = nil, p.recent[1:]
	}
	for reader := range p.readers.Range {
		select {
		case reader.(chan<- struct{}) <- struct{}{}:
		default:
		}
	}
}

// Refresh reads on until it finds an empty slot.
func (p *Partition) Refresh(ctx context.Context) error {
	if err := p.checkIfInDoubt(ctx); err != nil {
		return err
	}
	for {
		page, err := p.Fetch(ctx, p.Head().Slot+1, PageOfCommits)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, c := range page {
			p.Advance(c)
		}
	}
}

// Recent reports whether all commits after a slot can be read from memory.
func (p *Partition) Recent(after int64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.head.Slot-after <= int64(len(p.recent))
}

// Read returns 1 to limit consecutive commits, starting at a slot that is known to be filled.
func (p *Partition) Read(ctx context.Context, from int64, limit int) ([]*Commit, error) {
	p.mu.Lock()
	var page []*Commit
	if i := len(p.recent) - 1 - int(p.head.Slot-from); i >= 0 {
		page = slices.Clone(p.recent[i:min(i+limit, len(p.recent))])
	}
	p.mu.Unlock()
	if len(page) > 0 {
		return page, nil
	}
	return p.Fetch(ctx, from, limit)
}

// EachRecord visits the records in the slots (after, upTo].
func (p *Partition) EachRecord(ctx context.Context, after, upTo int64, visit func(Record)) error {
	for after < upTo {
		page, err := p.Read(ctx, after+1, int(min(PageOfCommits, upTo-after)))
		if err != nil {
			return err
		}
		for _, c := range page {
			for _, rec := range c.Records {
				visit(rec)
			}
			after = c.Slot
		}
	}
	return nil
}

// Fetch returns consecutive commits from the store, or none at the end of the log. A slot is filled
// only after the one before it, so a hole is a commit that can't be seen yet. It is waited for, and
// never stepped over.
func (p *Partition) Fetch(ctx context.Context, from int64, limit int) ([]*Commit, error) {
	for range holeTries {
		filled := from <= p.Head().Slot
		stored, err := p.Store.Commits(ctx, p.slot(from), limit)
		if p.noteError(err); err != nil || len(stored) == 0 && !filled {
			return nil, err
		}
		if len(stored) > 0 && stored[0].Number == from {
			return decodeUpToHole(stored)
		}
		if err := p.Store.Settle(ctx, p.slot(from)); err != nil {
			return nil, err
		}
		if !retry.Pause(ctx, holePause) {
			return nil, fmt.Errorf("%w: %w", storage.ErrUnavailable, ctx.Err())
		}
	}
	slog.Error("a commit stays invisible", "log", p.Log, "partition", p.Number, "slot", from)
	return nil, fmt.Errorf("%w: log %s is %w: it has a hole at slot %d of partition %d", storage.ErrUnavailable, p.Log, storage.ErrDamaged, from, p.Number)
}

func decodeUpToHole(stored []storage.Commit) ([]*Commit, error) {
	var page []*Commit
	for i, s := range stored {
		if s.Number != stored[0].Number+int64(i) {
			break
		}
		c, err := Decode(s.Number, s.Data)
		if err != nil {
			return nil, err
		}
		page = append(page, c)
	}
	return page, nil
}
