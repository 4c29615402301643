package eventstore

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/retry"
)

const (
	pageOfCommits = 64
	recentBytes   = 4 << 20 // of each partition's newest commits, kept so that live readers cost no query
	holeTries     = 10
	holePause     = 100 * time.Millisecond
)

// A partition is this process's view of one sequence of slots. The view may be behind the store,
// and is never ahead of it.
type partition struct {
	store  Store
	log    string
	number int
	grew   *broadcast.Signal

	mu     sync.Mutex
	last   mark
	recent []*commit // consecutive, and ending at last
	bytes  int       // in recent
}

func (p *partition) slot(number int64) Slot {
	return Slot{Log: p.log, Partition: p.number, Number: number}
}

func (p *partition) head() mark {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last
}

// advance takes note of a commit that is in the store, unless someone already has.
func (p *partition) advance(c *commit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.slot != p.last.Slot+1 {
		return
	}
	p.last, p.recent, p.bytes = c.end(), append(p.recent, c), p.bytes+c.size
	for p.bytes > recentBytes {
		p.bytes -= p.recent[0].size
		p.recent[0], p.recent = nil, p.recent[1:]
	}
	p.grew.Notify() // This wakes each [reader].
}

// refresh reads on until it finds an empty slot.
func (p *partition) refresh(ctx context.Context) error {
	for {
		page, err := p.fetch(ctx, p.head().Slot+1, pageOfCommits)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, c := range page {
			p.advance(c)
		}
	}
}

// read returns 1 to limit consecutive commits, starting at a slot that is known to be filled.
func (p *partition) read(ctx context.Context, from int64, limit int) ([]*commit, error) {
	p.mu.Lock()
	var page []*commit
	if i := len(p.recent) - 1 - int(p.last.Slot-from); i >= 0 {
		page = slices.Clone(p.recent[i:min(i+limit, len(p.recent))])
	}
	p.mu.Unlock()
	if len(page) > 0 {
		return page, nil
	}
	return p.fetch(ctx, from, limit)
}

// each visits the commits in the slots (after, upTo].
func (p *partition) each(ctx context.Context, after, upTo int64, visit func(*commit) error) error {
	for after < upTo {
		page, err := p.read(ctx, after+1, int(min(pageOfCommits, upTo-after)))
		if err != nil {
			return err
		}
		for _, c := range page {
			if err := visit(c); err != nil {
				return err
			}
			after = c.slot
		}
	}
	return nil
}

// fetch returns consecutive commits from the store, or none at the end of the log. A slot is filled
// only after the one before it, so a hole is a commit that can't be seen yet. It is waited for, and
// never stepped over.
func (p *partition) fetch(ctx context.Context, from int64, limit int) ([]*commit, error) {
	for range holeTries {
		filled := from <= p.head().Slot
		stored, err := p.store.Commits(ctx, p.slot(from), limit)
		if err != nil || len(stored) == 0 && !filled {
			return nil, err
		}
		if len(stored) > 0 && stored[0].Number == from {
			return decodeUpToHole(stored)
		}
		if err := p.store.Settle(ctx, p.slot(from)); err != nil {
			return nil, err
		}
		if !retry.Pause(ctx, holePause) {
			return nil, fmt.Errorf("%w: %w", ErrUnavailable, ctx.Err())
		}
	}
	slog.Error("a commit stays invisible", "log", p.log, "partition", p.number, "slot", from)
	return nil, fmt.Errorf("%w: log %s has a hole at slot %d of partition %d", ErrUnavailable, p.log, from, p.number)
}

func decodeUpToHole(stored []Commit) ([]*commit, error) {
	var page []*commit
	for i, s := range stored {
		if s.Number != stored[0].Number+int64(i) {
			break
		}
		c, err := decodeCommit(s.Number, s.Data)
		if err != nil {
			return nil, err
		}
		page = append(page, c)
	}
	return page, nil
}

// seek returns a slot such that all events after the offset lie after that slot. Offsets grow with
// slots, so a binary search does without an index.
func (p *partition) seek(ctx context.Context, offset int64) (int64, error) {
	head := p.head()
	switch offset {
	case head.Offset:
		return head.Slot, nil
	case 0:
		return 0, nil
	}
	low, high := int64(0), head.Slot // low ends at or before the offset, and high after it
	for high-low > 1 {
		middle := (low + high) / 2
		page, err := p.read(ctx, middle, 1)
		if err != nil {
			return 0, err
		}
		if page[0].end().Offset <= offset {
			low = middle
		} else {
			high = middle
		}
	}
	return low, nil
}
