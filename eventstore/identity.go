package eventstore

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// An Identity tells one log from another of the same name.
type Identity struct {
	// Epoch is given when a log is created. A copy or a backup has the same.
	Epoch string `json:"epoch"`

	// Adopted is when an operator last chose this log with [AdoptLog], in Unix milliseconds, or 0.
	Adopted int64 `json:"adopted,omitempty"`

	Partitions int `json:"partitions"`
}

// Identity returns the log's.
func (l *Log) Identity() Identity { return Identity{l.epoch, l.adopted, l.Partitions()} }

// FindLog returns the identity of a store's log, or the zero Identity if it has none. It writes nothing.
func FindLog(ctx context.Context, store Store, name string) (Identity, error) {
	m, err := journal.ReadMeta(ctx, storeAdapter{store}, name)
	if m == nil || err != nil {
		return Identity{}, err
	}
	return Identity{m.Epoch, m.Adopted, m.Partitions}, nil
}

// AdoptLog marks a store's log as the one that replaces any other of its name. If the store has none, it
// creates one.
func AdoptLog(ctx context.Context, store Store, config LogConfig) (Identity, error) {
	l, err := OpenLog(ctx, store, config)
	if err != nil {
		return Identity{}, err
	}
	l.Close()
	now := time.Now().UnixMilli()
	_, err = journal.UpdateMeta(ctx, storeAdapter{store}, config.Name, func(m *journal.Meta) { m.Adopted = max(m.Adopted, now) })
	return Identity{l.epoch, now, l.Partitions()}, err
}

// Stamp leaves a new random value in the log's store. A process that then finds it with [Log.HasStamp] has
// the same store, and not a copy.
func (l *Log) Stamp(ctx context.Context) (string, error) {
	row := Row{Key: "stamp:" + l.Name(), Sort: rand.Text(), Value: []byte("true"), Version: 1}
	return row.Sort, l.store.Put(ctx, TableID{Name: storage.OffsetsTable}, []Row{row})
}

// HasStamp reports whether [Log.Stamp] left a value in this log's store.
func (l *Log) HasStamp(ctx context.Context, stamp string) (bool, error) {
	rows, err := l.store.Get(ctx, TableID{Name: storage.OffsetsTable}, []string{"stamp:" + l.Name()}, []string{stamp})
	return len(rows) > 0, err
}
