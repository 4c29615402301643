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

	"github.com/chirper/chirper/eventstore/internal/erasure"
	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/retry"
)

// MaxPartitions is the most partitions that a log can have.
const MaxPartitions = journal.MaxPartitions

const pollInterval = time.Second

// LogConfig describes a log.
type LogConfig struct {
	Name string

	// Partitions is fixed when the log is created. Zero means what the store has, or 4 for a new log.
	// Fewer partitions make larger commits; more spread over more instances.
	Partitions int

	// Upgrades are upcasters, by event type. Each rewrites a payload whenever that is read, for entities
	// and streams alike, so that code knows only the newest shape. Only an [Erasure] changes what is stored.
	Upgrades map[string]func(old json.RawMessage) (Payload, error)
}

// A Log is a set of gapless sequences of events. Write to it through [Entities], and read it as a
// [Source] or over HTTP. Any number of processes may have the same log open.
type Log struct {
	config     LogConfig
	store      Store
	epoch      string
	adopted    int64
	partitions []*journal.Partition
	owns       atomic.Pointer[func(partition int) bool]
	trouble    atomic.Pointer[error]
	entities   atomic.Pointer[entityInfo]
	erasers    []*erasure.Eraser // one for each partition, if the entities have an Erasure

	life  context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup
}

// OpenLog opens a log. It creates one that is new, and migrates one of an older format. If the error
// wraps [ErrUnavailable], try again.
func OpenLog(ctx context.Context, store Store, config LogConfig) (*Log, error) {
	l := &Log{config: config, store: store}
	meta, err := journal.OpenMeta(ctx, storeAdapter{store}, config.Name, config.Partitions)
	if err == nil {
		l.epoch, l.adopted = meta.Epoch, meta.Adopted
		l.partitions, err = journal.Open(ctx, storeAdapter{store}, config.Name, meta.Partitions)
	}
	if err == nil {
		err = journal.Migrate(ctx, storeAdapter{store}, config.Name, l.partitions)
	}
	if err == nil {
		if err = journal.UpdateIndexes(ctx, l.partitions); errors.Is(err, ErrUnwritable) {
			err = nil // A load reads from the log what the index lacks.
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open log %s: %w", config.Name, err)
	}
	l.life, l.end = context.WithCancel(context.Background())
	l.tasks.Go(l.poll)
	for _, p := range l.partitions {
		l.tasks.Go(func() { p.RunIndex(l.life, func() bool { return l.owned(p.Number) }) })
	}
	return l, nil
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

// Err returns why the log could not be read at the last try, a second ago at most, or nil.
func (l *Log) Err() error {
	if err := l.trouble.Load(); err != nil {
		return *err
	}
	return nil
}

// Own names the partitions whose upkeep falls to this process; by default, all. It saves repeated
// work and nothing else: any process may write to any partition. The kit calls it, and Watch.
func (l *Log) Own(owns func(partition int) bool) { l.owns.Store(&owns) }

func (l *Log) owned(partition int) bool {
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
		ctx, cancel := context.WithTimeout(l.life, storage.Timeout)
		errs := l.inEachPartition(func(p *journal.Partition) error {
			if err := p.Check(ctx); err != nil {
				return err
			}
			return p.Refresh(ctx)
		})
		cancel()
		err := errs[0]
		if i := slices.IndexFunc(errs, func(err error) bool { return errors.Is(err, ErrDamaged) }); i >= 0 {
			err = errs[i]
		} else if slices.Contains(errs, nil) {
			err = nil // A store that fails some calls is still worth asking.
		}
		l.trouble.Store(&err)
	}
}

// Heads asks the store where the log ends.
func (l *Log) Heads(ctx context.Context) (Cursor, error) {
	err := cmp.Or(l.inEachPartition(func(p *journal.Partition) error { return p.Refresh(ctx) })...)
	return l.known(), err
}

func (l *Log) inEachPartition(do func(*journal.Partition) error) []error {
	errs := make([]error, len(l.partitions))
	var all sync.WaitGroup
	for i, p := range l.partitions {
		all.Go(func() { errs[i] = do(p) })
	}
	all.Wait()
	return errs
}

// known returns where the log ends as far as this process has seen.
func (l *Log) known() Cursor {
	heads := Cursor{Epoch: l.epoch, Offsets: Offsets{}, Last: map[int]string{}}
	for _, p := range l.partitions {
		offset, nonce := p.Last()
		if heads.Offsets[p.Number] = offset; offset > 0 {
			heads.Last[p.Number] = l.eventID(p.Number, offset, nonce)
		}
	}
	return heads
}

// catchUp reads the store for each partition in which someone has seen more than this process.
func (l *Log) catchUp(ctx context.Context, seen Offsets) (err error) {
	for _, p := range l.partitions {
		if seen[p.Number] > p.Head().Offset {
			err = errors.Join(err, p.Refresh(ctx))
		}
	}
	return err
}
