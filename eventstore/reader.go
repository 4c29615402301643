package eventstore

import (
	"context"
	"fmt"
	"slices"
	"strconv"
)

// A reader is one follower's place in the partitions that it reads. Replay and live delivery are the
// same loop over the same slots, so there is no hand-over at which an event could be lost.
type reader struct {
	log    *Log
	places map[*partition]*mark // the last slot read, and the last offset delivered
}

// Follow implements [Source].
func (l *Log) Follow(ctx context.Context, from Cursor, receive func([]Event) error) error {
	r, err := l.newReader(ctx, from)
	if err != nil {
		return err
	}
	for {
		grew := l.grew.Next()
		if err := r.drain(ctx, receive); err != nil {
			return err
		}
		select {
		case <-grew:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *Log) newReader(ctx context.Context, from Cursor) (*reader, error) {
	// An offset that looks ahead may come from an instance that has seen more than this one.
	if err := l.catchUp(ctx, from.Offsets); err != nil {
		return nil, err
	}
	if err := from.within(l.known()); err != nil {
		return nil, fmt.Errorf("log %s: %w", l.Name(), err)
	}
	r := &reader{log: l, places: map[*partition]*mark{}}
	for _, p := range l.partitions {
		if from.Only != nil && !slices.Contains(from.Only, p.number) {
			continue
		}
		slot, err := p.seek(ctx, from.Offsets[p.number])
		if err != nil {
			return nil, err
		}
		r.places[p] = &mark{Slot: slot, Offset: from.Offsets[p.number]}
	}
	return r, nil
}

// drain delivers what is known now, a page of each partition in turn.
func (r *reader) drain(ctx context.Context, receive func([]Event) error) error {
	behind := map[*partition]int64{}
	for p := range r.places {
		behind[p] = p.head().Slot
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

func (r *reader) deliverPage(ctx context.Context, p *partition, head int64, receive func([]Event) error) error {
	place := r.places[p]
	page, err := p.read(ctx, place.Slot+1, int(min(pageOfCommits, head-place.Slot)))
	if err != nil {
		return err
	}
	var events []Event
	for _, c := range page {
		if events, err = r.log.appendEvents(events, p.number, c, place.Offset); err != nil {
			return err
		}
	}
	*place = page[len(page)-1].end()
	for batch := range slices.Chunk(events, maxDelivery) {
		if err := receive(batch); err != nil {
			return err
		}
	}
	return nil
}

// appendEvents adds a commit's events that lie after an offset, which no private event does.
func (l *Log) appendEvents(events []Event, partition int, c *commit, after int64) ([]Event, error) {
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

func (l *Log) event(partition int, rec record, stored storedEvent) (Event, error) {
	e, err := l.upgrade(stored)
	return Event{
		Partition:   partition,
		Offset:      e.Offset,
		ID:          l.epoch + ":" + strconv.Itoa(partition) + ":" + strconv.FormatInt(e.Offset, 10),
		Type:        e.Type,
		Key:         rec.Key,
		Time:        rec.Time,
		Data:        e.Data,
		Epoch:       l.epoch,
		Traceparent: rec.Trace,
	}, err
}
