package journal

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// A Commit fills one slot: the records of all commands that queued up while the commit before it
// was in flight. This file is the stored format.
type Commit struct {
	ID      string   `json:"id"` // random, so that a writer recognises its own
	Records []Record `json:"records"`

	Slot  int64 `json:"-"`
	size  int
	fence *fence // in place of records
}

// A Record is one command that reached an entity, whether or not it changed anything.
type Record struct {
	Key    string  `json:"key"`
	Seq    int64   `json:"seq"` // counts the entity's records from 1
	ID     string  `json:"id,omitempty"`
	Events []Event `json:"events,omitempty"`
	Trace  string  `json:"traceparent,omitempty"`

	// Nonce is random, and ends the ids of the record's events. After a restore an offset is used again,
	// and an id is not. Records of format 1 have none.
	Nonce string `json:"nonce,omitempty"`

	Outcome
}

// An Outcome is a command's idempotency record: what it gets back, the first time and every later time.
type Outcome struct {
	Fingerprint string          `json:"fingerprint,omitempty"` // a hash of the request
	Answer      json.RawMessage `json:"answer,omitempty"`
	Rejection   *Rejection      `json:"rejection,omitempty"`
	Offset      int64           `json:"offset"` // the partition's, after the command's events
	Time        time.Time       `json:"time"`
	Erased      bool            `json:"erased,omitempty"` // and so it has lost its hash and its answer or rejection
}

// A Rejection is a decision's "no".
type Rejection struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

// An Event is a payload as it is stored.
type Event struct {
	Type   string          `json:"type"`
	Offset int64           `json:"offset,omitempty"` // a private event has none
	Data   json.RawMessage `json:"data"`
	Erases bool            `json:"erases,omitempty"` // it redacts the entity's earlier records
	Erased bool            `json:"erased,omitempty"` // its personal fields have been emptied
}

// A Position is a boundary between commits. Slots count commits, and offsets count events.
type Position struct {
	Slot   int64 `json:"slot"`
	Offset int64 `json:"offset"`
}

// End returns the position just after the commit.
func (c *Commit) End() Position {
	if c.fence != nil {
		return Position{Slot: c.Slot, Offset: c.fence.Offset}
	}
	return Position{Slot: c.Slot, Offset: c.Records[len(c.Records)-1].Offset}
}

// Encode returns what the commit's slot holds.
func (c *Commit) Encode() []byte {
	if c.fence != nil {
		return storage.Marshal(c.fence)
	}
	return storage.Marshal(c)
}

// Decode reads what a slot holds.
func Decode(slot int64, data []byte) (*Commit, error) {
	c := &Commit{Slot: slot, size: len(data)}
	err := storage.Unmarshal(data, c)
	switch f := new(fence); {
	case err != nil && storage.Unmarshal(data, f) == nil && f.Notice == fenceNotice:
		c.ID, c.fence = f.ID, f
	case err != nil:
		return nil, fmt.Errorf("slot %d is %w: %w", slot, storage.ErrDamaged, err)
	case len(c.Records) == 0:
		return nil, fmt.Errorf("slot %d is %w: it has no records", slot, storage.ErrDamaged)
	}
	return c, nil
}

// nonceAt returns the nonce of the commit's event at an offset.
func (c *Commit) nonceAt(offset int64) string {
	return c.Records[slices.IndexFunc(c.Records, func(rec Record) bool { return rec.Offset >= offset })].Nonce
}

// Size is about how many bytes the record takes when stored.
func (r *Record) Size() int {
	const fixed = 160
	size := fixed + len(r.Key) + len(r.ID) + len(r.Trace) + len(r.Nonce) + len(r.Answer)
	if r.Rejection != nil {
		size += len(r.Rejection.Detail)
	}
	for _, e := range r.Events {
		size += len(e.Type) + len(e.Data)
	}
	return size
}
