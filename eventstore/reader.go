package eventstore

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/subscription"
)

// A reader is one follower's place in the partitions that it reads. Replay and live delivery are the
// same loop over the same slots, so there is no hand-over at which an event could be lost.
type reader struct {
	log    *Log
	places map[*journal.Partition]*journal.Position // the last slot read, and the last offset delivered

	batches bool // of a stream: many events may share a frame
}

// Follow implements [Source].
func (l *Log) Follow(ctx context.Context, from Cursor, receive func([]Event) error) error {
	r, err := l.newReader(ctx, from, from.lastIDs())
	if err != nil {
		return err
	}
	return r.follow(ctx, receive, nil, nil)
}

// follow delivers events until something fails. It calls idle, unless that is nil, when it has first
// delivered all that there was, and then at each tick.
func (r *reader) follow(ctx context.Context, receive func([]Event) error, ticks <-chan time.Time, idle func() error) error {
	grew := make(chan struct{}, 1)
	for p := range r.places {
		defer p.Wake(grew)()
	}
	for due := idle != nil; ; {
		err := r.drain(ctx, receive)
		if err == nil && due {
			err = idle()
		}
		if err != nil {
			return err
		}
		select {
		case <-grew:
			due = false
		case <-ticks:
			due = true
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *Log) newReader(ctx context.Context, from Cursor, last map[int]string) (*reader, error) {
	// An offset that looks ahead may come from an instance that has seen more than this one.
	if err := l.catchUp(ctx, from.Offsets); err != nil {
		return nil, err
	}
	if err := from.within(l.known()); err != nil {
		return nil, fmt.Errorf("log %s: %w", l.Name(), err)
	}
	if err := l.checkIDs(ctx, from.Offsets, last); err != nil {
		return nil, err
	}
	r := &reader{log: l, places: map[*journal.Partition]*journal.Position{}}
	for _, p := range l.partitions {
		if from.Only != nil && !slices.Contains(from.Only, p.Number) {
			continue
		}
		if from.Offsets[p.Number] < p.Head().Offset { // Another process may have erased what this one has in memory.
			if err := p.Refresh(ctx); err != nil {
				return nil, err
			}
		}
		slot, err := p.SlotBefore(ctx, from.Offsets[p.Number])
		if err != nil {
			return nil, err
		}
		r.places[p] = &journal.Position{Slot: slot, Offset: from.Offsets[p.Number]}
	}
	return r, nil
}

// drain delivers what is known now, a page of each partition in turn.
func (r *reader) drain(ctx context.Context, receive func([]Event) error) error {
	var turns []turn
	for p, place := range r.places {
		if head := p.Head().Slot; place.Slot < head {
			turns = append(turns, turn{p, head})
		}
	}
	if len(turns) == 0 {
		return ctx.Err()
	}
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	for nextPage := r.readAhead(ctx, &reading, turns[0]); len(turns) > 0 && ctx.Err() == nil; {
		t := turns[0]
		events, err := r.eventsOf(t.Partition, nextPage)
		if err != nil {
			return err
		}
		if turns = turns[1:]; r.places[t.Partition].Slot < t.upTo {
			turns = append(turns, t)
		}
		if len(turns) > 0 {
			nextPage = r.readAhead(ctx, &reading, turns[0])
		}
		for batch := range slices.Chunk(events, subscription.MaxDelivery) {
			if err := receive(batch); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// A turn is a partition that is still to be read, up to a slot.
type turn struct {
	*journal.Partition
	upTo int64
}

// readAhead returns what gives a partition's next page. If that must come from the store, it is
// read in the background, while the page before it is delivered.
func (r *reader) readAhead(ctx context.Context, reading *sync.WaitGroup, t turn) func() ([]*journal.Commit, error) {
	after := r.places[t.Partition].Slot
	read := func() ([]*journal.Commit, error) {
		return t.Read(ctx, after+1, int(min(journal.PageOfCommits, t.upTo-after)))
	}
	if t.Recent(after) {
		return read
	}
	var page []*journal.Commit
	var err error
	reading.Go(func() { page, err = read() })
	return func() ([]*journal.Commit, error) {
		reading.Wait() // No other page is under way. A sync.Once would wait for a mutex, which stops simulated time.
		return page, err
	}
}

// eventsOf returns a page's events, and moves the reader past them.
func (r *reader) eventsOf(p *journal.Partition, nextPage func() ([]*journal.Commit, error)) ([]Event, error) {
	page, err := nextPage()
	if err != nil {
		return nil, err
	}
	place, end := r.places[p], page[len(page)-1].End()
	events := make([]Event, 0, max(0, end.Offset-place.Offset))
	for _, c := range page {
		if events, err = r.log.appendEvents(events, p.Number, c, place.Offset); err != nil {
			return nil, err
		}
	}
	*place = end
	return events, nil
}

// appendEvents adds a commit's events that lie after an offset, which no private event does.
func (l *Log) appendEvents(events []Event, partition int, c *journal.Commit, after int64) ([]Event, error) {
	for _, rec := range c.Records {
		for _, stored := range rec.Events {
			if stored.Offset <= after {
				continue
			}
			e, err := l.event(partition, rec, stored)
			if err != nil {
				return nil, err
			}
			events = append(events, e)
		}
	}
	return events, nil
}

func (l *Log) event(partition int, rec journal.Record, stored journal.Event) (Event, error) {
	e, err := l.upcast(stored)
	return Event{
		Partition:   partition,
		Offset:      e.Offset,
		ID:          l.eventID(partition, e.Offset, rec.Nonce),
		Type:        e.Type,
		Key:         rec.Key,
		Time:        rec.Time,
		Data:        e.Data,
		Epoch:       l.epoch,
		Traceparent: rec.Trace,
		Erased:      stored.Erased,
		Erases:      stored.Erases,
	}, err
}
