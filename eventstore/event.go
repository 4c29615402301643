package eventstore

import (
	"encoding/json"
	"time"

	"github.com/chirper/chirper/eventstore/internal/journal"
)

// A Payload is what happened, as a struct that encodes to JSON. Its type's name is stored with it,
// so that name must never change.
type Payload interface {
	EventType() string
}

// A Private payload is for its entity alone, as a password hash is. It is committed and applied like
// any other, but has no offset and is on no stream.
type Private interface {
	Payload
	Private()
}

// An Event is a payload at its place in a log.
type Event struct {
	Partition int             `json:"partition"`
	Offset    int64           `json:"offset"`
	ID        string          `json:"id"` // the same at every delivery, and never another event's, even after a restore
	Type      string          `json:"type"`
	Key       string          `json:"key"` // of its entity
	Time      time.Time       `json:"time"`
	Data      json.RawMessage `json:"data"`
	Epoch     string          `json:"-"`

	// Traceparent is the W3C trace context of the command that caused it, if that had one.
	Traceparent string `json:"traceparent,omitempty"`

	// Erased says that its personal fields have been emptied, and Erases that it is an [Erasure].
	Erased bool `json:"erased,omitempty"`
	Erases bool `json:"erases,omitempty"`
}

// PartitionOf returns the partition of an entity's key. Only the part before the first slash counts,
// so "wren/1" and "wren/2" are two entities whose events stay in order.
func PartitionOf(key string, partitions int) int { return journal.PartitionOf(key, partitions) }
