package host

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/retry"
)

const (
	probePause   = time.Second
	probeTimeout = 5 * time.Second

	// probeBytes is the size of a full commit. A full disk often has room left for a small write.
	probeBytes = 256 << 10
)

// Writes knows whether the instance's store refuses writes, as on a full disk. The instance stays ready,
// since it can still serve reads.
type Writes struct {
	refusal atomic.Pointer[error] // the first of this outage
}

// StoreCall goes around each call of the store.
func (w *Writes) StoreCall(_ string, call func() error) error {
	err := call()
	if errors.Is(err, eventstore.ErrUnwritable) && w.refusal.CompareAndSwap(nil, new(err)) {
		slog.Error("the store refuses writes: serving only reads until it takes them again", "error", err)
	}
	return err
}

// Probe ends each outage once the store takes a write again, so that the end is noticed without traffic.
func (w *Writes) Probe(ctx context.Context, store eventstore.Store) {
	self := rand.Text() // A row that another process has written with a later clock would ignore this one's writes.
	for retry.Pause(ctx, probePause) {
		if w.refusal.Load() != nil && probe(ctx, store, self) == nil {
			slog.Info("the store takes writes again")
			w.refusal.Store(nil)
		}
	}
}

// probe writes a large row, and then a small one over it. The text is new each time, since SQLite skips
// the pages that a write leaves as they are.
func probe(ctx context.Context, store eventstore.Store, self string) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	word, version := rand.Text(), time.Now().UnixMicro()
	for i, text := range []string{strings.Repeat(word, probeBytes/len(word)), ""} {
		row := eventstore.Row{Key: "chirper:probe", Sort: self, Value: []byte(`"` + text + `"`), Version: version + int64(i)}
		if err := store.Put(ctx, eventstore.TableID{Name: "offsets"}, []eventstore.Row{row}); err != nil {
			return err
		}
	}
	return nil
}

// cause is empty while the store takes writes.
func (w *Writes) cause() string {
	if err := w.refusal.Load(); err != nil {
		return (*err).Error()
	}
	return ""
}
