package eventtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
)

// patience only ends a test that has already failed.
const patience = time.Minute

// A Log is a real log in memory, to which a test adds events by hand. It is the [eventstore.Source] for the
// consumers under test, and delivers every event to them twice, as a crash before an offset is stored would.
type Log struct {
	t         testing.TB
	log       *eventstore.Log
	events    Events // all that were given
	consumers []*eventstore.Consumer
	repeating atomic.Int32 // counts the deliveries whose repeat is not done yet
}

// NewLog returns an empty log with four partitions, which is closed when the test ends.
func NewLog(t testing.TB, name string) *Log {
	t.Helper()
	return &Log{t: t, log: open(t, memory.New(), eventstore.LogConfig{Name: name})}
}

// Run runs projections or reactors that read this log, until the test ends.
func (l *Log) Run(consumers ...*eventstore.Consumer) {
	l.t.Helper()
	var running sync.WaitGroup
	l.t.Cleanup(running.Wait)
	for _, c := range consumers {
		c.Intercept(func(source eventstore.Source) eventstore.Source { return twice{source, &l.repeating} })
		if err := c.CreateTables(l.t.Context()); err != nil {
			l.t.Fatalf("consumer %s: %v", c.Name(), err)
		}
		running.Go(func() { c.Run(l.t.Context(), nil) })
	}
	l.consumers = append(l.consumers, consumers...)
	l.check()
}

// Given adds events to the entity with this key, and returns when the running consumers have handled them.
// The test fails if a handler fails, or if [eventstore.Consumer.Verify] finds that a table differs from
// what a single delivery of each event would make.
func (l *Log) Given(key string, events ...eventstore.Payload) {
	l.t.Helper()
	l.events = append(l.events, events...)
	if err := write(l.t.Context(), l.log, l.events, key, events); err != nil {
		l.t.Fatalf("add events to %q: %v", key, err)
	}
	l.check()
}

func (l *Log) check() {
	l.t.Helper()
	ctx, cancel := context.WithTimeout(l.t.Context(), patience)
	defer cancel()
	for _, c := range l.consumers {
		if err := l.await(ctx, c); err != nil {
			l.t.Fatalf("consumer %s: %v", c.Name(), err)
		}
		if verdict := c.Verify(ctx); !verdict.OK {
			l.t.Fatalf("consumer %s wrote other rows when its handlers ran again. A row must follow from the events alone, "+
				"and from those of one partition:\n%s", c.Name(), strings.Join(verdict.Problems, "\n"))
		}
	}
}

// await returns when a consumer has had every event twice, or has failed.
func (l *Log) await(ctx context.Context, c *eventstore.Consumer) error {
	heads, err := l.Heads(ctx)
	if err != nil {
		return err
	}
	for {
		stored, err := c.Stored(ctx)
		done := stored.Covers(heads) && l.repeating.Load() == 0
		if failure := c.Status(ctx).LastError; failure != nil {
			return errors.New(failure.Error)
		}
		if ctx.Err() != nil {
			return fmt.Errorf("it has not caught up after %v: check that its source is this log", patience)
		}
		if err != nil || done {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Name implements [eventstore.Source].
func (l *Log) Name() string { return l.log.Name() }

// Heads implements [eventstore.Source].
func (l *Log) Heads(ctx context.Context) (eventstore.Cursor, error) { return l.log.Heads(ctx) }

// Follow implements [eventstore.Source].
func (l *Log) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return l.log.Follow(ctx, from, receive)
}

// twice repeats each delivery.
type twice struct {
	eventstore.Source
	repeating *atomic.Int32
}

func (s twice) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return s.Source.Follow(ctx, from, func(events []eventstore.Event) error {
		s.repeating.Add(1)
		defer s.repeating.Add(-1)
		if err := receive(slices.Clone(events)); err != nil {
			return err
		}
		return receive(events)
	})
}

func open(t testing.TB, store eventstore.Store, config eventstore.LogConfig) *eventstore.Log {
	t.Helper()
	log, err := eventstore.OpenLog(t.Context(), store, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(log.Close)
	return log
}

// write commits events through an entity that has no state and no rules. It must know every type in the log.
func write(ctx context.Context, log *eventstore.Log, known Events, key string, events Events) error {
	entities := eventstore.NewEntities(log, eventstore.Entity[int]{Events: known, Apply: func(int, eventstore.Payload) int { return 0 }})
	_, err := eventstore.Execute(ctx, entities, eventstore.Command{Key: key}, func(int) (int, Events, error) { return 0, events, nil })
	return err
}
