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

// A Log has events of type E. Follow reads the partitions that after names.
type Log[E any] interface {
	Heads(ctx context.Context) (epoch string, heads map[int]int64, err error)
	Follow(ctx context.Context, epoch string, after map[int]int64, receive func([]E) error) error
	Describe(E) (partition int, offset int64, bytes int)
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
	start, head int64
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
	var heads map[int]int64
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
		partition, offset, bytes := s.log.Describe(e)
		b := s.buffers[partition]
		if b == nil || offset <= b.head {
			continue
		}
		b.head, b.events, b.bytes = offset, append(b.events, e), b.bytes+bytes
		for b.bytes > bufferBytes && len(b.events) > 1 {
			_, b.start, bytes = s.log.Describe(b.events[0])
			b.events, b.bytes = b.events[1:], b.bytes-bytes
		}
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
		heads[partition] = b.head
	}
	return heads
}

// after returns the next events of a partition, unless the buffer no longer reaches back to them.
func (s *Subscription[E]) after(b *buffer[E], offset int64) (events []E, behind bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, _ := slices.BinarySearchFunc(b.events, offset+1, func(e E, wanted int64) int { return int(s.offsetOf(e) - wanted) })
	return slices.Clone(b.events[i:min(i+MaxDelivery, len(b.events))]), offset < b.start
}

func (s *Subscription[E]) offsetOf(e E) int64 {
	_, offset, _ := s.log.Describe(e)
	return offset
}

// Follow delivers one partition's events after an offset, until ctx ends or something fails.
func (s *Subscription[E]) Follow(ctx context.Context, epoch string, partition int, offset int64, receive func([]E) error) error {
	if err := s.await(ctx, s.started); err != nil {
		return err
	}
	b, heads := s.buffers[partition], s.Heads()
	if offset > heads[partition] { // Another process may have seen more of the log.
		var err error
		if _, heads, err = s.log.Heads(ctx); err != nil {
			return err
		}
	}
	if b == nil || epoch != "" && epoch != s.epoch || offset > heads[partition] {
		return s.log.Follow(ctx, epoch, map[int]int64{partition: offset}, receive) // It says what is wrong.
	}
	deliver := func(events []E) error {
		offset = max(offset, s.offsetOf(events[len(events)-1]))
		return receive(events)
	}
	caughtUp := errors.New("caught up")
	catchUp := func(events []E) error {
		err := deliver(events)
		if _, behind := s.after(b, offset); err == nil && !behind {
			return caughtUp
		}
		return err
	}
	for {
		var err error
		grew := b.grew.Next()
		if events, behind := s.after(b, offset); behind {
			err = s.log.Follow(ctx, s.epoch, map[int]int64{partition: offset}, catchUp)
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
