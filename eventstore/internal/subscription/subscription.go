// Package subscription reads a log once for all the consumers of a process.
//
// It keeps the newest events of each partition, and never waits for a consumer. One that needs older
// events, because it is new, slow, paused or failing, catches up on a read of its own and then joins again.
package subscription

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/chirper/chirper/internal/broadcast"
)

const (
	bufferBytes = 1 << 20 // for each partition

	// MaxDelivery is the most events that are delivered at once.
	MaxDelivery = 512
)

// A Position is an event's offset in its partition, with its id if that is known.
type Position struct {
	Offset int64
	ID     string
}

// A Log has events of type E. Follow reads the partitions that after names.
type Log[E any] interface {
	Heads(ctx context.Context) (epoch string, heads map[int]Position, err error)
	Follow(ctx context.Context, epoch string, after map[int]Position, receive func([]E) error) error
	Describe(E) (partition int, _ Position, bytes int)
	Erases(E) func(earlier E) bool // nil for most events
}

// A Subscription starts at the log's heads, and lasts until its stream fails.
type Subscription[E any] struct {
	log            Log[E]
	started, ended chan struct{}
	epoch          string
	err            error

	mu      sync.Mutex
	buffers map[int]*buffer[E]
}

// A buffer has a partition's events with the offsets (start, head].
type buffer[E any] struct {
	start, head Position
	events      []E
	bytes       int
	grew        broadcast.Signal
}

// New returns a subscription that is yet to be run.
func New[E any](log Log[E]) *Subscription[E] {
	return &Subscription[E]{log: log, started: make(chan struct{}), ended: make(chan struct{}), buffers: map[int]*buffer[E]{}}
}

// Run fills the buffers.
func (s *Subscription[E]) Run(ctx context.Context) {
	defer close(s.ended)
	var heads map[int]Position
	if s.epoch, heads, s.err = s.log.Heads(ctx); s.err != nil {
		return
	}
	s.mu.Lock()
	for partition, head := range heads {
		s.buffers[partition] = &buffer[E]{start: head, head: head}
	}
	s.mu.Unlock()
	close(s.started)
	s.err = s.log.Follow(ctx, s.epoch, heads, s.add)
}

func (s *Subscription[E]) add(events []E) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range events {
		partition, position, bytes := s.log.Describe(e)
		b := s.buffers[partition]
		if b == nil || position.Offset <= b.head.Offset {
			continue
		}
		b.head, b.events, b.bytes = position, append(b.events, e), b.bytes+bytes
		s.trim(b)
		b.grew.Notify()
	}
	return nil
}

// Heads returns the offsets of the last events that have arrived.
func (s *Subscription[E]) Heads() map[int]int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	heads := map[int]int64{}
	for partition, b := range s.buffers {
		heads[partition] = b.head.Offset
	}
	return heads
}

// after returns the next events of a partition, unless the buffer doesn't continue from that event.
func (s *Subscription[E]) after(b *buffer[E], at Position) (events []E, continues bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, _ := slices.BinarySearchFunc(b.events, at.Offset+1, func(e E, wanted int64) int { return int(s.positionOf(e).Offset - wanted) })
	held := b.start
	if i > 0 {
		held = s.positionOf(b.events[i-1])
	}
	diverged := held.Offset == at.Offset && held.ID != at.ID && held.ID != "" && at.ID != ""
	return slices.Clone(b.events[i:min(i+MaxDelivery, len(b.events))]), at.Offset >= b.start.Offset && !diverged
}

func (s *Subscription[E]) positionOf(e E) Position {
	_, position, _ := s.log.Describe(e)
	return position
}

// Follow delivers one partition's events after a position, until ctx ends or something fails.
func (s *Subscription[E]) Follow(ctx context.Context, epoch string, partition int, at Position, receive func([]E) error) error {
	if err := s.await(ctx, s.started); err != nil {
		return err
	}
	b, ahead := s.buffers[partition], at.Offset > s.Heads()[partition]
	if ahead { // Another process may have seen more of the log.
		_, heads, err := s.log.Heads(ctx)
		if ahead = at.Offset > heads[partition].Offset; err != nil {
			return err
		}
	}
	if b == nil || epoch != "" && epoch != s.epoch || ahead {
		return s.log.Follow(ctx, epoch, map[int]Position{partition: at}, receive) // It says what is wrong.
	}
	deliver := func(events []E) error {
		if last := s.positionOf(events[len(events)-1]); last.Offset > at.Offset {
			at = last
		}
		return receive(events)
	}
	caughtUp := errors.New("caught up")
	catchUp := func(events []E) error {
		err := deliver(events)
		if _, continues := s.after(b, at); err == nil && continues {
			return caughtUp
		}
		return err
	}
	for {
		var err error
		grew := b.grew.Next()
		if events, continues := s.after(b, at); !continues {
			err = s.log.Follow(ctx, s.epoch, map[int]Position{partition: at}, catchUp)
		} else if len(events) > 0 && ctx.Err() == nil {
			err = deliver(events)
		} else {
			err = s.await(ctx, grew)
		}
		if err != nil && !errors.Is(err, caughtUp) {
			return err
		}
	}
}

func (s *Subscription[E]) await(ctx context.Context, signal <-chan struct{}) error {
	select {
	case <-signal:
		return nil
	case <-s.ended:
		return cmp.Or(s.err, context.Canceled)
	case <-ctx.Done():
		return ctx.Err()
	}
}
