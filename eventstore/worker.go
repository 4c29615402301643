package eventstore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/chirper/chirper/eventstore/internal/flush"
	"github.com/chirper/chirper/eventstore/internal/shared"
	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/eventstore/internal/subscription"
	"github.com/chirper/chirper/internal/retry"
)

// This file is the read side's pipeline: subscription → handlers → flush → change feed → offset.

var (
	subscriptions shared.Pool[*subscription.Subscription[Event]] // by Source
	flushers      shared.Pool[*flush.Flusher[write]]             // by Store
)

// Run consumes until ctx ends, through any failure of the source or the store. It owns the partitions
// that owns accepts, or all if that is nil. A projection with listeners also applies the others, which
// is how its change feed learns of them.
func (c *Consumer) Run(ctx context.Context, owns func(partition int) bool) {
	var polling sync.WaitGroup
	defer polling.Wait()
	polling.Go(func() { c.pollControl(ctx) })
	polling.Go(func() { c.pollOffsets(ctx) })
	polling.Go(func() { c.keepScrubber(ctx) })
	flusher, release := flushers.Use(c.store, func() *flush.Flusher[write] { return flush.New(putWrites(c.store)) })
	defer release()

	if owns == nil {
		owns = func(int) bool { return true }
	}
	_ = retry.Forever(ctx, func(func()) error { return c.declareSchema(ctx) })
	var heads Cursor
	for newest := -1; ctx.Err() == nil; { // Each control command, such as a pause, starts the workers anew.
		changed, state := c.control.Changed.Next(), c.control.Known()
		if state.Newest != newest {
			heads, newest = c.meetSource(ctx), state.Newest
			continue
		}
		var workers sync.WaitGroup
		working, stop := context.WithCancel(ctx)
		for _, generation := range c.writable(state) {
			for partition := range heads.Offsets {
				w := &worker{Consumer: c, place: place{generation, partition}, owner: owns(partition), flusher: flusher}
				if w.owner || c.feed.hasListeners() {
					workers.Go(func() { w.run(working) })
				}
			}
		}
		if owns(0) {
			workers.Go(func() { c.finishRebuild(working, state) })
		}
		if !state.Rebuilding() && !c.schema.Covers(state.Schema) && slices.ContainsFunc(slices.Collect(maps.Keys(heads.Offsets)), owns) {
			// Another version has taken over the tables, and nobody would apply this process's partitions.
			workers.Go(func() { _ = retry.Forever(working, func(func()) error { return c.declareSchema(working) }) })
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
		stop()
		workers.Wait()
	}
}

// A place is one partition of one generation.
type place struct{ generation, partition int }

// A worker consumes one place, so an event that keeps failing holds up only its own.
type worker struct {
	*Consumer
	place
	owner   bool // Only the owner sends commands and stores the offset.
	flusher *flush.Flusher[write]
	offset  int64
}

func (w *worker) run(ctx context.Context) {
	defer w.forgetFailure(w.place)
	_ = retry.Forever(ctx, func(progressed func()) error {
		from, err := w.resume(ctx)
		if err == nil {
			w.offset = from.Offsets[w.partition]
			w.feed.skipTo(w.generation, Offsets{w.partition: w.offset})
			err = w.events.Follow(ctx, from, func(events []Event) error {
				if err := w.apply(ctx, events); err != nil {
					return err
				}
				w.failures.Delete(w.place)
				if progressed(); w.linger > 0 && len(events) < 50 {
					retry.Pause(ctx, w.linger)
				}
				return nil
			})
		}
		_ = w.flusher.StoreOffsets()                                                         // The next try, or the next owner, starts from those.
		if ctx.Err() == nil && !w.rebuildAfter(ctx, err, w.generation) && ctx.Err() == nil { // Another worker's rebuild stops this one.
			w.noteFailure(w.place, err)
		}
		return err
	})
}

// apply takes a batch of events through the pipeline. If one fails, those before it still count.
func (w *worker) apply(ctx context.Context, events []Event) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*storage.Timeout) // A stop lets the batch finish.
	defer cancel()
	b := w.newBatch(w.generation, w.owner)
	defer func() { b.endSpans(err) }()
	for i, e := range events {
		if err := b.handle(ctx, e); err != nil && i > 0 {
			return errors.Join(err, w.apply(ctx, events[:i])) // Again, in a batch that the failed handler has not written to.
		} else if err != nil {
			return err
		}
	}
	if err := b.flush(ctx, w.flusher); err != nil {
		return err
	}
	w.feed.publish(w.place, events, b)
	if last := events[len(events)-1]; w.owner && last.Offset > w.offset {
		w.offset = last.Offset
		w.flusher.Advance(w, offsetRow(w.name, w.generation, last))
	}
	return nil
}

// subscribed is a Source whose readers of single partitions share one subscription.
type subscribed struct {
	Source
	consumer *Consumer
}

func (s subscribed) Follow(ctx context.Context, from Cursor, receive func([]Event) error) error {
	if len(from.Only) != 1 {
		return s.Source.Follow(ctx, from, receive)
	}
	sub, release := subscriptions.Use(s.Source, func() *subscription.Subscription[Event] { return subscription.New(sourceAdapter{s.Source}) })
	defer release()
	s.consumer.HasReachedSource() // It remembers that of the subscription before this one.
	s.consumer.received.Store(new(sub.Heads))
	partition := from.Only[0]
	return sub.Follow(ctx, from.Epoch, partition, subscription.Position{Offset: from.Offsets[partition], ID: from.lastIDs()[partition]}, receive)
}
