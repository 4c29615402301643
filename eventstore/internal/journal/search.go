package journal

import (
	"context"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// Last returns the offset and the nonce of the last event, as far as this process has seen.
func (p *Partition) Last() (offset int64, nonce string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.head.Offset, p.nonce
}

// Nonce returns that of the event at an offset, from 1 up to the head.
func (p *Partition) Nonce(ctx context.Context, offset int64) (string, error) {
	if last, nonce := p.Last(); offset == last {
		return nonce, nil
	}
	return p.findNonce(ctx, offset)
}

func (p *Partition) findNonce(ctx context.Context, offset int64) (string, error) {
	before, err := p.search(ctx, offset-1)
	if err != nil {
		return "", err
	}
	page, err := p.Read(ctx, before+1, 1)
	if err != nil {
		return "", err
	}
	return page[0].nonceAt(offset), nil
}

// SlotBefore returns a slot such that all events after the offset lie after that slot.
func (p *Partition) SlotBefore(ctx context.Context, offset int64) (int64, error) {
	switch head := p.Head(); offset {
	case head.Offset:
		return head.Slot, nil
	case 0:
		return 0, nil
	}
	return p.search(ctx, offset)
}

// search returns the last slot that ends at or before an offset, which must lie before the head. Offsets
// grow with slots, so a binary search does without an index.
func (p *Partition) search(ctx context.Context, offset int64) (int64, error) {
	low, high := int64(0), p.Head().Slot // low ends at or before the offset, and high after it
	for high-low > 1 {
		middle := (low + high) / 2
		page, err := p.Read(ctx, middle, 1)
		if err != nil {
			return 0, err
		}
		if page[0].End().Offset <= offset {
			low = middle
		} else {
			high = middle
		}
	}
	return low, nil
}

// FindEnd returns the slot and the id of a commit at or after every one that was acknowledged before the
// call, without reading the partition through. Slot 0 means that there is none.
func (p *Partition) FindEnd(ctx context.Context) (last Commit, err error) {
	var found storage.Commit
	for empty := int64(0); empty != found.Number+1; {
		try := (found.Number + empty) / 2
		if empty == 0 {
			try = 2*found.Number + 1
		}
		page, err := p.Store.Commits(ctx, p.slot(try), 1)
		switch {
		case err != nil:
			return last, err
		case len(page) == 0:
			empty = try
		case page[0].Number >= empty:
			found, empty = page[0], 0 // The end is still to be found, or lies past a hole.
		default:
			found = page[0]
		}
	}
	if found.Number == 0 {
		return last, nil
	}
	c, err := Decode(found.Number, found.Data)
	if err != nil {
		return last, err
	}
	return Commit{ID: c.ID, Slot: c.Slot}, nil
}
