package eventstore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/retry"
)

const (
	pollInterval = time.Second
	storeTimeout = 5 * time.Second // for work that no caller's context bounds
)

// LogConfig describes a log.
type LogConfig struct {
	Name string

	// Partitions is fixed when the log is created. Zero means what the store has, or 4 for a new log.
	// Fewer partitions make larger commits; more spread over more instances.
	Partitions int

	// Upgrades rewrites the payloads of an event type each time that they are read, for entities and
	// streams alike, so that code knows only the newest shape. What is stored never changes.
	Upgrades map[string]func(old json.RawMessage) (Payload, error)
}

// A Log is a set of gapless sequences of events. Write to it through [Entities], and read it as a
// [Source] or over HTTP. Any number of processes may have the same log open.
type Log struct {
	config     LogConfig
	epoch      string
	partitions []*partition
	indexes    []*index
	grew       broadcast.Signal
	owns       atomic.Pointer[func(partition int) bool]
	trouble    atomic.Pointer[error]
	history    atomic.Pointer[func(context.Context, string, int64) (History, error)] // from its Entities

	life  context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup
}

// OpenLog opens a log, and creates it if it is new. If the error wraps [ErrUnavailable], try again.
func OpenLog(ctx context.Context, store Store, config LogConfig) (*Log, error) {
	l := &Log{config: config}
	m, err := openMeta(ctx, store, config)
	if err == nil {
		err = l.recover(ctx, store, *m)
	}
	if err != nil {
		return nil, fmt.Errorf("open log %s: %w", config.Name, err)
	}
	l.life, l.end = context.WithCancel(context.Background())
	l.tasks.Go(l.poll)
	for number, ix := range l.indexes {
		l.tasks.Go(func() { ix.run(l.life, func() bool { return l.mine(number) }) })
	}
	return l, nil
}

// recover finds the end of each partition.
func (l *Log) recover(ctx context.Context, store Store, m meta) error {
	l.epoch = m.Epoch
	if err := createTables(ctx, store, indexTable.Name, offsetsTable); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for number := range m.Partitions {
		p := &partition{store: store, log: l.config.Name, number: number, grew: &l.grew}
		ix := &index{partition: p}
		l.partitions, l.indexes = append(l.partitions, p), append(l.indexes, ix)
		group.Go(func() error { return ix.recover(ctx) })
	}
	return group.Wait()
}

// Close finishes the commits that are in flight, and refuses commands that still wait. It leaves
// the store open.
func (l *Log) Close() {
	l.end()
	l.tasks.Wait()
}

// Name returns the log's name.
func (l *Log) Name() string { return l.config.Name }

// Partitions returns how many partitions the log has.
func (l *Log) Partitions() int { return len(l.partitions) }

// Err returns why no partition could be read at the last try, a second ago at most, or nil.
func (l *Log) Err() error {
	if err := l.trouble.Load(); err != nil {
		return *err
	}
	return nil
}

// Own names the partitions whose upkeep falls to this process; by default, all. It saves repeated
// work and nothing else: any process may write to any partition. Package member calls it, and Watch.
func (l *Log) Own(owns func(partition int) bool) { l.owns.Store(&owns) }

func (l *Log) mine(partition int) bool {
	owns := l.owns.Load()
	return owns == nil || (*owns)(partition)
}

// Watch follows another process's stream of the same log until ctx ends, so that this process's
// readers learn of its commits at once and not at the next poll.
func (l *Log) Watch(ctx context.Context, peer Source) {
	_ = retry.Forever(ctx, func(progressed func()) error {
		return peer.Follow(ctx, l.known(), func(events []Event) error {
			progressed()
			var news Cursor
			news.Advance(events)
			return l.catchUp(ctx, news.Offsets)
		})
	})
}

// poll is the safety net: it finds commits that nobody announced, such as one that landed after its
// writer had given up.
func (l *Log) poll() {
	for retry.Pause(l.life, pollInterval) {
		ctx, cancel := context.WithTimeout(l.life, storeTimeout)
		errs := l.refresh(ctx)
		cancel()
		err := errs[0]
		if slices.Contains(errs, nil) {
			err = nil // A store that fails some calls is still worth asking.
		}
		l.trouble.Store(&err)
	}
}

// Heads asks the store where the log ends.
func (l *Log) Heads(ctx context.Context) (Cursor, error) {
	err := cmp.Or(l.refresh(ctx)...)
	return l.known(), err
}

func (l *Log) refresh(ctx context.Context) []error {
	errs := make([]error, len(l.partitions))
	var all sync.WaitGroup
	for i, p := range l.partitions {
		all.Go(func() { errs[i] = p.refresh(ctx) })
	}
	all.Wait()
	return errs
}

// known returns where the log ends as far as this process has seen.
func (l *Log) known() Cursor {
	heads := Cursor{Epoch: l.epoch, Offsets: Offsets{}}
	for _, p := range l.partitions {
		heads.Offsets[p.number] = p.head().Offset
	}
	return heads
}

// catchUp reads the store for each partition in which someone has seen more than this process.
func (l *Log) catchUp(ctx context.Context, seen Offsets) (err error) {
	for _, p := range l.partitions {
		if seen[p.number] > p.head().Offset {
			err = errors.Join(err, p.refresh(ctx))
		}
	}
	return err
}

func createTables(ctx context.Context, store Store, names ...string) error {
	for _, name := range names {
		if err := store.CreateTable(ctx, name); err != nil {
			return err
		}
	}
	return nil
}
