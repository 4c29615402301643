package eventstore

import (
	"encoding/json"
	"fmt"
	"time"
)

// A commit fills one slot: the records of all commands that queued up while the commit before it
// was in flight. This file is the stored format.
type commit struct {
	ID      string   `json:"id"` // random, so that a writer recognises its own
	Records []record `json:"records"`

	slot int64
	size int
}

// A record is one command that reached an entity, whether or not it changed anything.
type record struct {
	Key    string        `json:"key"`
	Seq    int64         `json:"seq"` // counts the entity's records from 1
	ID     string        `json:"id,omitempty"`
	Events []storedEvent `json:"events,omitempty"`
	Trace  string        `json:"traceparent,omitempty"`
	receipt
}

// A receipt is what a command gets back, the first time and every later time.
type receipt struct {
	Fingerprint string          `json:"fingerprint,omitempty"`
	Answer      json.RawMessage `json:"answer,omitempty"`
	Rejection   *Rejection      `json:"rejection,omitempty"`
	Offset      int64           `json:"offset"` // the partition's, after the command's events
	Time        time.Time       `json:"time"`
}

type storedEvent struct {
	Type   string          `json:"type"`
	Offset int64           `json:"offset,omitempty"` // a private event has none
	Data   json.RawMessage `json:"data"`
}

// A mark is a boundary between commits. Slots count commits, and offsets count events.
type mark struct {
	Slot   int64 `json:"slot"`
	Offset int64 `json:"offset"`
}

func (c *commit) end() mark {
	return mark{Slot: c.slot, Offset: c.Records[len(c.Records)-1].Offset}
}

func decodeCommit(slot int64, data []byte) (*commit, error) {
	c := &commit{slot: slot, size: len(data)}
	if err := decodeOwn(data, c); err != nil {
		return nil, fmt.Errorf("slot %d is damaged: %w", slot, err)
	}
	if len(c.Records) == 0 {
		return nil, fmt.Errorf("slot %d is damaged: it has no records", slot)
	}
	return c, nil
}

// size is about how many bytes the record takes when stored.
func (r *record) size() int {
	const fixed = 160
	size := fixed + len(r.Key) + len(r.ID) + len(r.Trace) + len(r.Answer)
	for _, e := range r.Events {
		size += len(e.Type) + len(e.Data)
	}
	return size
}
