// Package storage is eventstore.Store as the internal packages see it. They can't import eventstore,
// which imports them. The types here match those of the same names there, which have the contract.
package storage

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// Timeout is for work that no caller's context bounds.
	Timeout = 5 * time.Second

	// MaxValue is the size of the largest commit or row. By default, Cassandra takes 16 MiB in one write.
	MaxValue = 15 << 20

	// OffsetsTable holds how far each consumer and each entity index has come.
	OffsetsTable = "offsets"
)

// Package eventstore exports and explains these.
var (
	ErrUnavailable    = errors.New("unavailable")
	ErrUnwritable     = errors.New("it refuses writes")
	ErrBusy           = errors.New("too many commands are waiting")
	ErrOutcomeUnknown = errors.New("the command may or may not have been committed")
	ErrIDReused       = errors.New("the id was used for another command")
	ErrDamaged        = errors.New("damaged")
	ErrTooLarge       = errors.New("too large to store")
)

// OutcomeUnknown returns ErrOutcomeUnknown with the text of its cause, which must not match as a plain failure.
func OutcomeUnknown(cause error) error { return fmt.Errorf("%w: %s", ErrOutcomeUnknown, cause.Error()) }

// A Store is a database.
type Store interface {
	Append(ctx context.Context, slot Slot, data []byte) (held []byte, err error)
	Settle(ctx context.Context, slot Slot) error
	Commits(ctx context.Context, from Slot, limit int) ([]Commit, error)
	CreateTable(ctx context.Context, name string) error
	Put(ctx context.Context, table TableID, rows []Row) error
	Get(ctx context.Context, table TableID, keys, sorts []string) ([]Row, error)
	Scan(ctx context.Context, table TableID, keys []string, r Range) ([]Row, error)
}

// A Slot is a place for one commit.
type Slot struct {
	Log       string
	Partition int
	Number    int64
}

// A Commit is a filled slot.
type Commit struct {
	Number int64
	Data   []byte
}

// A TableID names one generation of a table.
type TableID struct {
	Name       string
	Generation int
}

// A Row is a value with a version.
type Row struct {
	Key, Sort string
	Value     []byte
	Version   int64
}

// A Range selects sort keys.
type Range struct {
	After, Before string
	Descending    bool
	Limit         int
}

// ValidKey reports whether every store keeps a key as it is. One that a store refused would fail each
// write that it is batched with, for ever.
func ValidKey(key string) bool {
	return len(key) <= 4<<10 && utf8.ValidString(key) && !strings.ContainsRune(key, 0)
}
