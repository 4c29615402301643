package eventstore

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/google/uuid"
)

// MaxPartitions is the most partitions that a log can have.
const MaxPartitions = 256

const (
	format            = 1 // of commits, the entity index and stored offsets
	defaultPartitions = 4

	// A log's description is kept in the slots of a partition of its own. Processes that start
	// together thus agree on it as they do on a commit. The last one counts.
	metaPartition = -1
)

var validEpoch = regexp.MustCompile(`^[a-z0-9-]{1,64}$`)

type meta struct {
	Format     int    `json:"format"`
	Epoch      string `json:"epoch"`
	Partitions int    `json:"partitions"`
	Importing  bool   `json:"importing,omitempty"`
}

// readMeta returns nil if the store has no such log.
func readMeta(ctx context.Context, store Store, log string) (*meta, error) {
	slots, err := store.Commits(ctx, Slot{log, metaPartition, 1}, pageOfCommits)
	if err != nil || len(slots) == 0 {
		return nil, err
	}
	m := new(meta)
	return m, json.Unmarshal(slots[len(slots)-1].Data, m)
}

// appendMeta returns the description that holds the slot, which may be another process's.
func appendMeta(ctx context.Context, store Store, log string, slot int64, m meta) (*meta, error) {
	held, err := store.Append(ctx, Slot{log, metaPartition, slot}, mustJSON(m))
	if err != nil {
		return nil, err
	}
	winner := new(meta)
	return winner, json.Unmarshal(held, winner)
}

// openMeta creates the log if it is new, and fails if this process must not use it.
func openMeta(ctx context.Context, store Store, config LogConfig) (*meta, error) {
	if config.Partitions < 0 || config.Partitions > MaxPartitions {
		return nil, fmt.Errorf("a log has 1 to %d partitions, not %d", MaxPartitions, config.Partitions)
	}
	m, err := readMeta(ctx, store, config.Name)
	if m == nil && err == nil {
		fresh := meta{Format: format, Epoch: uuid.NewString(), Partitions: cmp.Or(config.Partitions, defaultPartitions)}
		m, err = appendMeta(ctx, store, config.Name, 1, fresh)
	}
	if err != nil {
		return nil, err
	}
	if config.Partitions != 0 && config.Partitions != m.Partitions {
		return nil, fmt.Errorf("it has %d partitions, not %d, and the count can't change: ask for %[1]d or use a new store", m.Partitions, config.Partitions)
	}
	return m, m.usable()
}

func (m *meta) usable() error {
	switch {
	case m.Format != format:
		return fmt.Errorf("it is stored in format %d and this program reads format %d: use a newer release", m.Format, format)
	case m.Partitions < 1 || m.Partitions > MaxPartitions || !validEpoch.MatchString(m.Epoch):
		return fmt.Errorf("it is damaged: no log has %d partitions and the epoch %.40q", m.Partitions, m.Epoch)
	case m.Importing:
		return fmt.Errorf("its import did not finish: import the whole file again or use a new store")
	}
	return nil
}
