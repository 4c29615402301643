package eventstore

import (
	"context"
	"fmt"
	"slices"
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
	behind := map[*journal.Partition]int64{}
	for p := range r.places {
		behind[p] = p.Head().Slot
	}
	for len(behind) > 0 && ctx.Err() == nil {
		for p, head := range behind {
			if r.places[p].Slot >= head {
				delete(behind, p)
			} else if err := r.deliverPage(ctx, p, head, receive); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (r *reader) deliverPage(ctx context.Context, p *journal.Partition, head int64, receive func([]Event) error) error {
	place := r.places[p]
	page, err := p.Read(ctx, place.Slot+1, int(min(journal.PageOfCommits, head-place.Slot)))
	if err != nil {
		return err
	}
	var events []Event
	for _, c := range page {
		if events, err = r.log.appendEvents(events, p.Number, c, place.Offset); err != nil {
			return err
		}
	}
	*place = page[len(page)-1].End()
	for batch := range slices.Chunk(events, subscription.MaxDelivery) {
		if err := receive(batch); err != nil {
			return err
		}
	}
	return nil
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
