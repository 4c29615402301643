package control

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// Redact changes failures that were skipped, if redact changes any. It rewrites them where they are
// stored, and then appends the new ones for the processes that have read the old.
func (l *Log[F]) Redact(ctx context.Context, store storage.ErasingStore, redact func(F) (_ F, changed bool)) (redacted bool, err error) {
	changes := func(f F) bool { _, changed := redact(f); return changed }
	if !slices.ContainsFunc(l.Known().Skipped, changes) {
		return false, nil
	}
	rewrite := func(data []byte) ([]byte, error) {
		var c Command[F]
		if err := json.Unmarshal(data, &c); err != nil || !slices.ContainsFunc(c.Skip, changes) {
			return data, err
		}
		for i := range c.Skip {
			c.Skip[i], _ = redact(c.Skip[i])
		}
		return storage.Marshal(c), nil
	}
	for slot := l.Known().slot; slot > 0; slot-- {
		if err := storage.Rewrite(ctx, store, l.slot(slot), rewrite); err != nil {
			return false, err
		}
	}
	return true, l.Append(ctx, func(s State[F]) (Command[F], bool) {
		next := Command[F]{Kind: "redact"}
		for i, f := range s.Skipped {
			if f, changed := redact(f); changed {
				next.Skip, next.Places = append(next.Skip, f), append(next.Places, i)
			}
		}
		return next, len(next.Skip) > 0
	})
}
