package eventstore

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/backup"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// Export writes logs, each given by its name and its store, as JSON lines. They include private events,
// offsets, epochs and command ids: all that [Import] needs to make the same logs elsewhere. Progress is
// told how many events have been written so far.
//
// Writers may go on meanwhile. The file has all that was acknowledged before the call. Export calls only
// [Store.Commits] and [Store.Settle], and holds a few pages of commits at a time.
func Export(ctx context.Context, w io.Writer, stores map[string]Store, progress func(events int64)) error {
	return backup.Export(ctx, w, adaptAll(stores), progress)
}

// Import reads what [Export] wrote into stores that have no such logs yet. Entity indexes are made
// anew, and consumers start from the first event.
//
// Until the whole file is in, the logs are marked so that nothing opens them. After a failure, the
// same export can be imported again.
func Import(ctx context.Context, r io.Reader, stores map[string]Store, progress func(events int64)) error {
	return ImportSome(ctx, r, func(logs []string) (map[string]Store, error) {
		if wanted := slices.Sorted(maps.Keys(stores)); !slices.Equal(logs, wanted) {
			return nil, fmt.Errorf("the file has the logs %v, not %v", logs, wanted)
		}
		return stores, nil
	}, progress)
}

// ImportSome is [Import] for a caller that doesn't know which logs the file has. Choose is told their names,
// and returns the stores of those to import. The others are only checked for damage.
func ImportSome(ctx context.Context, r io.Reader, choose func(logs []string) (map[string]Store, error), progress func(events int64)) error {
	return backup.Import(ctx, r, func(logs []string) (map[string]storage.Store, error) {
		stores, err := choose(logs)
		return adaptAll(stores), err
	}, progress)
}

// Commits is [Store.Commits] for this log alone, so that another process can [Export] it. Partition -1 holds
// the log's description. Commits include private events.
func (l *Log) Commits(ctx context.Context, partition int, from int64, limit int) ([]Commit, error) {
	return l.store.Commits(ctx, Slot{Log: l.Name(), Partition: partition, Number: from}, limit)
}

func adaptAll(stores map[string]Store) map[string]storage.Store {
	adapted := map[string]storage.Store{}
	for log, store := range stores {
		adapted[log] = storeAdapter{store}
		if with, has := store.(storeWithBlobs); has {
			adapted[log] = blobsAdapter{storeAdapter{with.Store}, with.blobs}
		}
	}
	return adapted
}
