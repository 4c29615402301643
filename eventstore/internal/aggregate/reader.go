package aggregate

import (
	"context"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/panics"
)

// A Reader serves a partition's reads. The writer's entities hold events that are still in flight, so
// the reader keeps its own, and never waits for a commit.
type Reader[S any] struct {
	*Queue[S]
	cache *cache[S]
}

// NewReader returns a reader that is yet to be run.
func NewReader[S any](p *journal.Partition, rules Rules[S]) *Reader[S] {
	return &Reader[S]{newQueue[S](), newCache(p, rules, nil)}
}

// Run takes reads until life ends.
func (r *Reader[S]) Run(life context.Context) { r.run(life, r.read) }

func (r *Reader[S]) read(ctx context.Context, batch []*Request[S]) (again []*Request[S]) {
	var entities map[string]*entity[S]
	err := r.cache.Refresh(ctx) // Another process may have acknowledged a command.
	if err == nil {
		entities, err = r.cache.load(ctx, r.cache.Head(), batch)
	}
	if err != nil {
		fail(batch, err)
		return nil
	}
	for _, req := range batch {
		e := entities[req.Key]
		if e.loading() {
			again = postpone(again, req)
		} else if req.take() {
			reply := Reply{Err: e.err}
			if e.err == nil {
				reply.Err = panics.Catch(func() error { reply.Value = req.View(e.State); return nil })
			}
			req.replies <- reply
		}
	}
	return again
}
