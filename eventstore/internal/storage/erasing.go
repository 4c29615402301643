package storage

import (
	"bytes"
	"context"
	"fmt"
)

// An ErasingStore is a Store whose slots can be changed.
type ErasingStore interface {
	Store
	Replace(ctx context.Context, slot Slot, old, data []byte) (held []byte, err error)
	Scrub(ctx context.Context) error
}

// Rewrite changes a filled slot. If someone else changes it meanwhile, it starts again from their result.
// Given its own result, change must return the same.
func Rewrite(ctx context.Context, store ErasingStore, slot Slot, change func([]byte) ([]byte, error)) error {
	page, err := store.Commits(ctx, slot, 1)
	if err != nil {
		return err
	} else if len(page) == 0 || page[0].Number != slot.Number {
		return fmt.Errorf("slot %d of log %s is %w: it can't be seen", slot.Number, slot.Log, ErrUnavailable)
	}
	for held := page[0].Data; ; {
		old := held
		data, err := change(old)
		if err != nil || bytes.Equal(data, old) {
			return err
		}
		if held, err = store.Replace(ctx, slot, old, data); err != nil || bytes.Equal(held, data) {
			return err
		}
	}
}
