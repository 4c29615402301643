package journal

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// MaxPartitions is the most partitions that a log can have.
const MaxPartitions = 256

const (
	format            = 2 // of commits, the entity index and stored offsets
	defaultPartitions = 4

	// A log's description is kept in the slots of a partition of its own. Processes that start
	// together thus agree on it as they do on a commit. The last one counts.
	metaPartition = -1
)

var validEpoch = regexp.MustCompile(`^[a-z0-9-]{1,64}$`)

// Meta describes a log.
type Meta struct {
	Format     int    `json:"format"`
	Epoch      string `json:"epoch"`
	Partitions int    `json:"partitions"`
	Importing  bool   `json:"importing,omitempty"`
	Migrating  bool   `json:"migrating,omitempty"`
	Adopted    int64  `json:"adopted,omitempty"` // when an operator chose it over any other log of its name, in Unix ms

	slot int64
}

// ReadMeta returns nil if the store has no such log.
func ReadMeta(ctx context.Context, store storage.Store, log string) (m *Meta, _ error) {
	for from := int64(1); ; from = m.slot + 1 {
		page, err := store.Commits(ctx, storage.Slot{Log: log, Partition: metaPartition, Number: from}, PageOfCommits)
		if err != nil || len(page) == 0 {
			return m, err
		}
		last := page[len(page)-1]
		if m, err = decodeMeta(last.Number, last.Data); err != nil || len(page) < PageOfCommits {
			return m, err
		}
	}
}

func decodeMeta(slot int64, data []byte) (*Meta, error) {
	m := &Meta{slot: slot}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, fmt.Errorf("its description is %w: %w", storage.ErrDamaged, err)
	}
	return m, nil
}

// UpdateMeta changes the description of a log that exists, unless change leaves it as it is.
func UpdateMeta(ctx context.Context, store storage.Store, log string, change func(*Meta)) (*Meta, error) {
	m, err := ReadMeta(ctx, store, log)
	for m != nil && err == nil {
		next := *m
		if change(&next); next == *m {
			return m, nil
		}
		m, err = AppendMeta(ctx, store, log, m.slot+1, next)
	}
	return nil, cmp.Or(err, fmt.Errorf("its description is gone, so it is %w", storage.ErrDamaged))
}

// AppendMeta returns the description that holds the slot, which may be another process's.
func AppendMeta(ctx context.Context, store storage.Store, log string, slot int64, m Meta) (*Meta, error) {
	held, err := store.Append(ctx, storage.Slot{Log: log, Partition: metaPartition, Number: slot}, storage.Marshal(m))
	if err != nil {
		return nil, err
	}
	return decodeMeta(slot, held)
}

// OpenMeta creates the log if it is new, and fails if this process must not use it. Zero partitions
// means as many as the store has.
func OpenMeta(ctx context.Context, store storage.Store, log string, partitions int) (*Meta, error) {
	if partitions < 0 || partitions > MaxPartitions {
		return nil, fmt.Errorf("a log has 1 to %d partitions, not %d", MaxPartitions, partitions)
	}
	m, err := ReadMeta(ctx, store, log)
	if m == nil && err == nil {
		m, err = AppendMeta(ctx, store, log, 1, Meta{Format: format, Epoch: uuid.NewString(), Partitions: cmp.Or(partitions, defaultPartitions)})
	}
	if err != nil {
		return nil, err
	}
	if partitions != 0 && partitions != m.Partitions {
		return nil, fmt.Errorf("it has %d partitions, not %d, and the count can't change: ask for %[1]d or use a new store", m.Partitions, partitions)
	}
	return m, m.Usable()
}

// Usable fails unless this program can read the log.
func (m *Meta) Usable() error {
	switch {
	case m.Format < 1 || m.Format > format:
		return fmt.Errorf("it is stored in format %d and this program reads up to format %d: use a newer release", m.Format, format)
	case m.Partitions < 1 || m.Partitions > MaxPartitions || !validEpoch.MatchString(m.Epoch):
		return fmt.Errorf("it is %w: no log has %d partitions and the epoch %.40q", storage.ErrDamaged, m.Partitions, m.Epoch)
	case m.Importing:
		return fmt.Errorf("its import did not finish: import the whole file again or use a new store")
	}
	return nil
}
