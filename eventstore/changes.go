package eventstore

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore/internal/panics"
	"github.com/chirper/chirper/internal/broadcast"
)

// A Change is a message of a projection's change feed.
type Change struct {
	// Events are the next of one partition, and the rows that they wrote can be read. They are shared, so
	// don't change them.
	Events []Event

	// Gap means that rows have changed by events that the feed will not report. Read afresh.
	Gap bool

	batch *Batch
}

// Listen adds a listener to the projection's change feed. Call it before Run. The feed reports each event
// once, in the order of its partition, after its rows can be read, or else it reports a gap. So whoever
// listens first and reads the tables afterwards misses nothing.
//
// Listeners are called one at a time. They hold up the projection, so they must not wait for anything.
func (c *Consumer) Listen(listener func(Change)) {
	if c.kind == "reactor" {
		panic("eventstore: the reactor " + c.name + " has no change feed: listen to a projection")
	}
	c.feed.listeners = append(c.feed.listeners, listener)
}

// A feed is how far this process has seen a consumer come, and who wants to hear of that.
type feed struct {
	listeners []func(Change)
	speaking  sync.Mutex // is held for each change, until all listeners have it
	moved     broadcast.Signal

	mu      sync.Mutex
	at      map[place]int64
	serving int // the generation that this process reads
}

func (f *feed) hasListeners() bool { return len(f.listeners) > 0 }

func (f *feed) generation() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.serving
}

// publish reports a batch whose rows are stored, less any events that are repeats.
func (f *feed) publish(p place, events []Event, b *Batch) {
	f.advance(p, events[len(events)-1].Offset, func(from int64) Change {
		return Change{Events: events[slices.IndexFunc(events, func(e Event) bool { return e.Offset > from }):], batch: b}
	})
}

// skipTo moves on to stored offsets, past any events that this process has not applied.
func (f *feed) skipTo(generation int, stored Offsets) {
	for partition, offset := range stored {
		f.advance(place{generation, partition}, offset, func(int64) Change { return Change{Gap: true} })
	}
}

func (f *feed) advance(p place, to int64, change func(from int64) Change) {
	f.speaking.Lock()
	defer f.speaking.Unlock()
	if to <= f.at[p] {
		return
	}
	if p.generation == f.serving {
		f.tell(change(f.at[p]))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.at[p] = to
	f.moved.Notify()
}

func (f *feed) tell(change Change) {
	for _, listener := range f.listeners {
		if panics.Catch(func() error { listener(change); return nil }) != nil {
			_ = panics.Catch(func() error { listener(Change{Gap: true}); return nil }) // It has missed the rest.
		}
	}
}

// serve moves this process's readers to a newer generation. Unless it is forced, it declines while that
// lacks events that they have seen in the old one.
func (f *feed) serve(generation int, force bool) (serving bool) {
	f.speaking.Lock()
	defer f.speaking.Unlock()
	for p, offset := range f.at {
		if p.generation == f.serving && f.at[place{generation, p.partition}] < offset && !force {
			return f.serving >= generation
		}
	}
	if f.serving < generation {
		f.mu.Lock()
		f.serving = generation
		f.mu.Unlock()
		f.tell(Change{Gap: true})
		f.moved.Notify()
	}
	return true
}

// await reports whether the serving generation has reached some offsets within a time.
func (f *feed) await(ctx context.Context, wanted Offsets, patience time.Duration) bool {
	var timeout <-chan time.Time
	for moved := f.moved.Next(); !f.reached(wanted); moved = f.moved.Next() {
		if timeout == nil {
			timeout = time.After(patience)
		}
		select {
		case <-moved:
		case <-timeout:
			return false
		case <-ctx.Done():
			return false
		}
	}
	return true
}

func (f *feed) reached(wanted Offsets) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for partition, offset := range wanted {
		if f.at[place{f.serving, partition}] < offset {
			return false
		}
	}
	return true
}
